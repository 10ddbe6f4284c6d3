package agent

import (
	"iter"
	"strings"
	"time"

	"github.com/unbale/unbale/core/document"
)

// A Kind is one sort of thing in an agent, by the name that users see.
type Kind = string

// The kinds.
const (
	Instructions  Kind = "instructions"
	Memories      Kind = "memories"
	People        Kind = "people"
	Conversations Kind = "conversations"
	// Timeline is every message; the next three divide it by role.
	Timeline  Kind = "timeline"
	Messages  Kind = "messages"
	ToolCalls Kind = "tool calls"
	Summaries Kind = "summaries"
	Documents Kind = "documents"
	Skills    Kind = "skills"
	Tools     Kind = "tools"
	Schedules Kind = "schedules"
	Logs      Kind = "logs"
)

// Kinds together cover an agent, each thing once.
var Kinds = []Kind{Instructions, Memories, People, Conversations, Timeline, Documents, Skills, Tools, Schedules, Logs}

// Kind returns the kind that messages of this role are counted under.
func (r Role) Kind() Kind { return [...]Kind{Messages, Messages, ToolCalls, Summaries}[r] }

// An Entry is any one thing in an agent, in the one shape that listing,
// comparing and leaving out all need.
type Entry struct {
	Source document.Value
	// Parts are the other places that hold it.
	Parts               []document.Value
	Title, Text, Detail Text
	Role                string
	Time                Time
}

// Positions yields the position of each thing of a kind, in that kind's list.
func (a *Agent) Positions(kind Kind) iter.Seq[int] {
	return func(yield func(int) bool) {
		byRole := kind == Messages || kind == ToolCalls || kind == Summaries
		for i := range a.length(kind) {
			if byRole && a.Messages[i].Role.Kind() != kind {
				continue
			}
			if !yield(i) {
				return
			}
		}
	}
}

// Count is how many things of a kind the agent has.
func (a *Agent) Count(kind Kind) (n int) {
	for range a.Positions(kind) {
		n++
	}
	return n
}

// MessagesBy counts what was said in each of the Conversations, or by each of the People.
func (a *Agent) MessagesBy(kind Kind) []int {
	counts := make([]int, a.length(kind))
	for i := range a.Messages {
		switch m := &a.Messages[i]; {
		case kind == Conversations && m.Role.IsSpeech():
			counts[m.Conversation]++
		case kind == People && m.Role == FromUser:
			counts[m.Author]++
		}
	}
	return counts
}

// Has reports whether a kind's list has that position.
func (a *Agent) Has(kind Kind, position int) bool { return position >= 0 && position < a.length(kind) }

func (a *Agent) length(kind Kind) int {
	switch kind {
	case Instructions:
		return len(a.Instructions) + len(a.Persona.fields())
	case Memories:
		return len(a.Memories)
	case People:
		return len(a.People)
	case Conversations:
		return len(a.Conversations)
	case Timeline, Messages, ToolCalls, Summaries:
		return len(a.Messages)
	case Documents:
		return len(a.Documents)
	case Skills:
		return len(a.Skills)
	case Tools:
		return len(a.Tools)
	case Schedules:
		return len(a.Schedules)
	case Logs:
		return len(a.Logs)
	}
	return 0
}

// Entry returns the thing at a position of a kind's list.
func (a *Agent) Entry(kind Kind, i int) Entry {
	switch kind {
	case Instructions:
		return a.instructionEntry(i)
	case Memories:
		m := &a.Memories[i]
		return Entry{Source: m.Source, Title: m.Label, Text: m.Text, Detail: m.Description, Role: string(m.Place), Time: m.Time}
	case People:
		return Entry{Source: a.People[i].Source, Title: Made(a.People[i].Called()), Text: a.People[i].Ties}
	case Conversations:
		c := &a.Conversations[i]
		return Entry{Source: c.Source, Title: c.Name, Detail: c.Channel}
	case Documents:
		d := &a.Documents[i]
		return Entry{Source: d.Source, Title: d.Name, Text: d.Content, Time: d.Time}
	case Skills:
		return a.Skills[i].entry()
	case Tools:
		t := &a.Tools[i]
		body := t.Code.Or(t.URL).Or(Join(t.Command, " ")).Or(t.Schema)
		return Entry{Source: t.Source, Title: t.Name, Text: body, Detail: t.Description, Role: string(t.Type)}
	case Schedules:
		s := &a.Schedules[i]
		return Entry{Source: s.Source, Title: s.Name, Text: s.Prompt, Detail: Made(s.When()), Time: s.At}
	case Logs:
		l := &a.Logs[i]
		return Entry{Source: l.Source, Title: l.Type, Text: l.Body, Time: l.Time}
	}
	return a.messageEntry(&a.Messages[i])
}

func (a *Agent) instructionEntry(i int) Entry {
	if i < len(a.Instructions) {
		in := &a.Instructions[i]
		entry := Entry{Source: in.Source, Title: Made(in.Title), Text: in.Text, Role: string(Rules)}
		if in.Stock {
			entry.Role = "stock"
		}
		return entry
	}
	field := a.Persona.fields()[i-len(a.Instructions)]
	entry := Entry{Title: Made(field.title), Text: field.text(), Role: string(Self)}
	if sources := entry.Text.Sources(); len(sources) > 0 {
		entry.Source, entry.Parts = sources[0], sources[1:]
	}
	return entry
}

func (a *Agent) messageEntry(m *Message) Entry {
	more := m.Details()
	entry := Entry{Source: m.Source, Parts: more.Parts, Text: m.Text, Detail: more.Thought, Role: m.Role.String(), Time: m.Time}
	switch m.Role {
	case FromUser:
		entry.Title = a.People[m.Author].Name
	case FromAgent:
		entry.Title = a.Name
	case ToolCall:
		entry.Title, entry.Detail = more.Tool, more.Arguments
	case Summary:
	}
	return entry
}

// SkillFile is the name of a skill's main file.
const SkillFile = "SKILL.md"

// Main returns the content of the skill's SKILL.md.
func (s *Skill) Main() Text {
	for _, file := range s.Files {
		if strings.EqualFold(file.Path, SkillFile) {
			return file.Content
		}
	}
	return Text{}
}

func (s *Skill) entry() Entry {
	entry := Entry{Source: s.Source, Title: s.Name, Text: s.Main().Or(s.URL), Detail: s.Description}
	for _, file := range s.Files {
		entry.Parts = append(entry.Parts, file.Content.Sources()...)
	}
	return entry
}

// When says in words when the schedule runs.
func (s *Schedule) When() string {
	when := "when asked"
	switch {
	case !s.Cron.IsEmpty():
		when = strings.TrimSpace("cron " + s.Cron.Peek() + " " + s.TimeZone.Peek())
	case s.Every > 0:
		when = "every " + strings.TrimSuffix(strings.Replace(s.interval().String(), "h0m0s", "h", 1), "0s")
		if s.Every%60_000 != 0 {
			when = "every " + s.interval().String()
		}
	case s.At != 0:
		when = "once, at " + s.At.String()
	}
	if s.Disabled {
		when += " (off)"
	}
	return when
}

func (s *Schedule) interval() time.Duration {
	const longest = int64(100 * 365 * 24 * time.Hour / time.Millisecond)
	return time.Duration(min(s.Every, longest)) * time.Millisecond
}
