package workspace

import (
	"cmp"
	"strings"

	"github.com/google/uuid"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/pack"
)

const sessionExtension = ".jsonl"

var (
	plumbing    = &agent.Loss{Kind: "machine messages", Reason: "The runtime's own prompts and partial replies were seen by nobody."}
	strayResult = &agent.Loss{Kind: "tool results", Reason: "The calls that these answer are no longer in the file."}
	brokenLine  = &agent.Loss{Kind: "broken lines", Reason: "These lines of a session are not JSON, as when writing one was interrupted."}
)

type sessionReader struct {
	*agent.Agent
	// people are positions in People, counted from 1, by the channel's id for them.
	people map[string]int32
	calls  map[string]int
}

func (f Folder) readSessions(a *agent.Agent) (people map[string]int32) {
	r := &sessionReader{Agent: a, people: map[string]int32{}}
	for user := range f.File(Access).Get("users").Members() {
		r.person(agent.Made(string(user.Name())), user)
	}
	for name, file := range f.Under(Sessions) {
		if !file.Doc().IsLines() {
			continue
		}
		channel, user, found := strings.Cut(stem(name), ":")
		if !found {
			channel, user = "", channel
		}
		r.calls = map[string]int{}
		a.Conversations = append(a.Conversations, agent.Conversation{Source: file, Name: agent.Made(user), Channel: agent.Made(channel)})
		for event := range file.Elements() {
			r.readEvent(event, user)
		}
	}
	return r.people
}

func (r *sessionReader) person(id agent.Text, source document.Value) int32 {
	if r.people[string(id.PeekBytes())] == 0 {
		r.People = append(r.People, agent.Person{Source: source, Name: id})
		r.people[id.Peek()] = int32(len(r.People))
	}
	return r.people[string(id.PeekBytes())] - 1
}

func (r *sessionReader) readEvent(event document.Value, user string) {
	aside := func(why *agent.Loss) { r.Asides = append(r.Asides, agent.Aside{Source: event, Why: why}) }
	data := event.Get("data")
	m := agent.Message{
		Source: event, Text: agent.TextOf(data.Get("text")), Time: agent.TimeOf(event.Get("ts")), Conversation: int32(len(r.Conversations) - 1),
	}
	switch sort := string(event.Get("type").Bytes()); {
	case event.Kind() == document.Text:
		aside(brokenLine)
		return
	case data.Get("transient").Bool():
		aside(plumbing)
		return
	case sort == "user":
		from := agent.AnyOf(data.Get("from"))
		if from.IsEmpty() {
			from = agent.Made(user)
		}
		m.Role, m.Author = agent.FromUser, r.person(from, document.Value{})
	case sort == "assistant":
		m.Role = agent.FromAgent
	case sort == "summary":
		m.Role = agent.Summary
	case sort == "tool_call":
		r.calls[data.Get("toolUseId").Text()] = len(r.Messages)
		m.Role, m.More = agent.ToolCall, &agent.More{Tool: agent.TextOf(data.Get("name")), Arguments: agent.JSONOf(data.Get("params"))}
	case sort == "tool_result":
		if !r.answer(event, data) {
			aside(strayResult)
		}
		return
	default:
		return
	}
	r.Messages = append(r.Messages, m)
}

func (r *sessionReader) answer(event, data document.Value) bool {
	id, result := data.Get("toolUseId").Text(), data.Get("result")
	position, called := r.calls[id]
	if !called {
		return false
	}
	delete(r.calls, id)
	call := &r.Messages[position]
	call.More.Failed, call.More.Parts = result.Get("error").IsSet(), []document.Value{event}
	if failure := result.Get("error"); failure.IsText() && result.Size() == 2 {
		result = failure
	}
	call.Text = agent.AnyOf(result)
	return true
}

// WriteSessions writes each conversation as a file of events with increasing times.
func (w *Writer) WriteSessions(reason string) {
	times, files := w.Times(), w.sessionBuilders()
	names := make([][]byte, len(w.People))
	var distinct agent.Names
	for i := range w.People {
		names[i] = document.Quote(distinct.Claim(cmp.Or(w.TakePerson(int32(i)), "user"), ""))
	}
	// A result is an event of its own, so it needs a moment of its own.
	last := make([]agent.Time, len(files))
	for i := range w.Messages {
		m := &w.Messages[i]
		out, more := files[m.Conversation], m.Details()
		event := func(id uuid.UUID, sort string, fill func()) {
			last[m.Conversation] = max(last[m.Conversation]+1, times[i])
			out.Object(func() {
				out.Key("id").UUID(id).Key("type").String(sort).Key("ts").Int(int64(last[m.Conversation])).Key("data").Object(fill)
			})
			out.EndLine()
		}
		switch id := w.ID("event", m.Source); m.Role {
		case agent.FromUser:
			event(id, "user", func() { w.Put(out.Key("text"), m.Text); out.Key("from").Raw(names[m.Author]) })
		case agent.ToolCall:
			event(id, "tool_call", func() {
				w.Put(out.Key("name"), more.Tool)
				out.Key("params").Raw(w.TakeJSON(more.Arguments, "input")).Key("toolUseId").UUID(id)
			})
			event(w.ID("result", m.Source), "tool_result", func() {
				if out.Key("toolUseId").UUID(id).Key("result"); more.Failed {
					out.Object(func() { w.Put(out.Key("error"), m.Text) })
				} else {
					w.Put(out, m.Text)
				}
			})
		default:
			event(id, m.Role.String(), func() { w.Put(out.Key("text"), m.Text) })
		}
		if !more.Thought.IsEmpty() {
			w.DropValues("thoughts", "A session has no place for the agent's private thoughts.", more.Thought.Sources()...)
		}
	}
	for i, conversation := range w.Conversations {
		// The runtime splits the name at its first colon. "bridle" is its web chat.
		name := pack.SafeName(w.Take(conversation.Channel), "bridle") + ":" + pack.SafeName(w.Take(conversation.Name), "chat")
		w.docs = append(w.docs, document.WrittenLines(w.paths.Claim(Sessions+name, sessionExtension), files[i].Bytes()))
	}
	for _, kind := range []agent.Kind{agent.Conversations, agent.Messages, agent.ToolCalls, agent.Summaries} {
		w.Report.Add(kind, w.outcome, w.Count(kind), reason)
	}
}

func (w *Writer) sessionBuilders() []*document.Builder {
	const perEvent = 120 // the members around its text
	sizes := make([]int, len(w.Conversations))
	for i := range w.Messages {
		sizes[w.Messages[i].Conversation] += w.Messages[i].Size(perEvent)
	}
	builders := make([]*document.Builder, len(sizes))
	for i, size := range sizes {
		builders[i] = document.NewBuilder(size)
	}
	return builders
}

// FreshIDs gives events and cron jobs new ids, so that an import adds them
// instead of taking them for ones that it has.
func FreshIDs(src *format.Source) (patches []document.Patch) {
	refresh := func(records document.Value) {
		for record := range records.Objects() {
			patches = append(patches, document.Set(record, "id", document.Quote(uuid.NewString())))
		}
	}
	refresh(Of(src).File(Cron))
	for _, session := range Of(src).Under(Sessions) {
		refresh(session)
	}
	return patches
}
