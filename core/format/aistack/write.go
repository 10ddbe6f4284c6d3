package aistack

import (
	"cmp"
	"slices"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
)

// Upstream's tables for Letta, which it applies to the legacy layout alone.
const letta = "Letta"

var (
	lettaTypes = map[string]string{
		"memgpt_agent": "coder", "chat_agent": "coder", "coding_agent": "coder",
		"workflow_agent": "coordinator", "research_agent": "researcher", "reviewer_agent": "reviewer",
	}
	lettaTools = map[string]string{
		"send_message": "Reply", "pause_heartbeats": "Sleep", "run_code": "Bash",
		"archival_memory_insert": "Memory.write", "core_memory_append": "Memory.write", "core_memory_replace": "Memory.write",
		"archival_memory_search": "Memory.search", "conversation_search": "Memory.search",
	}
)

type writer struct {
	*agent.Conversion
	fromLetta bool
	out       *document.Builder
	count     int
	// An import files all entries under one namespace, so keys must differ.
	keys   agent.Names
	labels []string
}

func write(c *agent.Conversion) ([]*document.Doc, error) {
	w := &writer{Conversion: c, fromLetta: c.From == letta, out: document.NewBuilder(0)}
	c.KeepStock = c.KeepStock || w.fromLetta
	prompt := w.takePrompt()
	out := w.out
	out.Object(func() { // in any order, since printing puts the members in upstream's
		out.Key("magic").String(magic).Key("format_version").String("1.0")
		out.Key("memory_snapshot").Object(func() {
			out.Key("format").String("json-entries").Key("entries").Array(w.writeEntries).Key("entries_count").Int(int64(w.count))
		})
		w.dropTheRest()
		out.Key("agent").Object(func() { w.writeAgent(out, prompt) })
		out.Key("metadata").Object(func() { w.writeMetadata(out) })
	})
	return []*document.Doc{document.Written("", signed(upstreamOrder.PrintBuilt(out)))}, nil
}

func (w *writer) takePrompt() string {
	sections := []string{w.TakeInstructions("system_prompt_override"), w.TakePersona("sections of the prompt")}
	for _, m := range w.MemoriesIn(agent.Rules, agent.Self) {
		if !m.Stock {
			sections = append(sections, w.TakeSection(m))
			w.Keep(agent.Memories, 1, "As a section of the prompt, so it is always in context.").Name(m.Label.Peek())
		}
	}
	return agent.Paragraphs(sections...)
}

func (w *writer) entry(key string, content agent.Text, tags []string, metadata []byte) {
	namespace := "default"
	if w.fromLetta {
		namespace, tags = "letta-imported", append([]string{"letta-import"}, tags...)
	}
	w.count++
	w.out.Object(func() {
		w.PutLater(w.out.Key("key").String(w.keys.Claim(key, "")).Key("namespace").String(namespace).Key("content"), "", content)
		if len(tags) > 0 {
			w.out.Key("tags").Strings(tags...)
		}
		if len(metadata) > len("{}") {
			w.out.Key("metadata").Raw(metadata)
		}
	})
}

func (w *writer) writeEntries() {
	for i := range w.Memories {
		w.writeMemory(&w.Memories[i])
	}
	for i, d := range w.Documents {
		if d.Content.IsBinary() {
			w.Drop(agent.Documents, i, "An entry holds only text.")
			continue
		}
		w.entry(cmp.Or(w.Take(d.Name), "document"), d.Content, []string{documentTag}, nil)
		w.Change(agent.Documents, 1, "Each is a memory entry.").Name(d.Name.Peek())
	}
	for i := range w.Skills {
		w.TakeSkillAsText(&w.Skills[i], func(title string, text agent.Text) { w.entry("skills/"+title, text, []string{skillTag}, nil) })
		w.Change(agent.Skills, 1, "Each file is a memory entry: the agent can look it up, but nothing runs it.").Name(w.Skills[i].Name.Peek())
	}
}

func (w *writer) writeMemory(m *agent.Memory) {
	inPrompt := (m.Place == agent.Rules || m.Place == agent.Self) && !m.Stock
	if inPrompt && !w.fromLetta { // upstream's table makes an entry of every block
		return
	}
	var tags []string
	if m.Place != agent.Recalled {
		tags = append(tags, blockTag)
	}
	switch {
	case inPrompt:
		tags = append(tags, promptTag)
	case m.Place == agent.Recalled:
		w.Keep(agent.Memories, 1, "Each is a memory entry.")
	default:
		w.Change(agent.Memories, 1, "Each is a memory entry, which the agent must look up: aistack keeps only its prompt in context.").Name(m.Label.Peek())
	}
	if m.Place == agent.User && m.Label.Peek() != "human" {
		tags = append(tags, userTag)
	}
	w.entry(cmp.Or(w.TakeLabel(m), "memory"), m.Text, tags, document.Make(func(out *document.Builder) {
		if !w.fromLetta {
			if !m.Description.IsEmpty() {
				w.Put(out.Key("description"), m.Description)
			}
			return
		}
		for member := range m.Source.Members() {
			if name := string(member.Name()); !slices.Contains([]string{"id", "label", "value", "__proto__"}, name) {
				out.AnyKey(document.Storable([]byte(name))).Raw(w.TakeValue(member))
			}
		}
	}))
}

// dropTheRest also labels each loss from Letta, as aistack's specification promises.
func (w *writer) dropTheRest() {
	const noHistory = "aistack's format has no place for conversations, by its own rule."
	for _, lost := range []struct{ kind, reason string }{
		{agent.Conversations, noHistory}, {agent.Messages, noHistory}, {agent.ToolCalls, noHistory}, {agent.Summaries, noHistory},
		{agent.People, noHistory}, {agent.Schedules, "aistack's format has no schedules."}, {agent.Logs, "aistack's format has no logs."},
	} {
		w.DropAll(lost.kind, lost.reason)
	}
	if !w.fromLetta {
		return
	}
	warn := func(lost bool, what string) {
		if lost {
			w.labels = append(w.labels, "letta:warn:dropped:"+what)
		}
	}
	warn(len(w.Messages) > 0, "messages")
	warn(slices.ContainsFunc(w.Tools, func(t agent.Tool) bool { return !t.Code.IsEmpty() }), "tool-code")
	warn(!w.Source.Get("tool_rules").IsEmpty(), "tool-rules")
	warn(len(w.Needs) > 0, "environment-variables")
}

func (w *writer) writeAgent(out *document.Builder, prompt string) {
	sort, description := "coder", w.Take(w.Description)
	if w.fromLetta {
		original := w.Take(w.Model.Type)
		if mapped, known := lettaTypes[original]; known {
			sort = mapped
		} else {
			w.labels = slices.Insert(w.labels, 0, "letta:warn:unknown-type:"+cmp.Or(original, "<missing>"))
		}
		w.labels = append(w.labels, "letta:type:"+cmp.Or(original, "unknown"))
		description = cmp.Or(description, "Imported from Letta .af (original type: "+cmp.Or(original, "unknown")+")")
	}
	out.Key("type").String(sort).Key("name").String(w.TakeName()).Key("identity_id").UUID(w.ID("agent", document.Value{}))
	if out.Key("system_prompt_override"); prompt == "" {
		out.Literal("null")
	} else {
		out.String(prompt)
	}
	if tools := w.takeTools(); len(tools) > 0 {
		out.Key("tool_whitelist").Strings(tools...)
	}
	if !w.Model.Name.IsEmpty() {
		w.Put(out.Key("model"), w.Model.Name)
	}
	if description != "" {
		out.Key("description").String(description)
	}
}

func (w *writer) takeTools() (names []string) {
	for i := range w.Tools {
		name := w.Take(w.Tools[i].Name)
		w.Change(agent.Tools, 1, "Only the name is in tool_whitelist: aistack looks it up among its own tools.").Name(name)
		if mapped, known := lettaTools[name]; known && w.fromLetta {
			if w.Change("tool names", 1, "Renamed by aistack's table for Letta.").Name(name + " → " + mapped); mapped == "Bash" {
				w.Report.Warn("Letta's run_code, which runs in a sandbox, becomes Bash in aistack, which runs on your machine.")
			}
			name = mapped
		}
		names = append(names, name)
	}
	return names
}

func (w *writer) writeMetadata(out *document.Builder) {
	out.Key("exported_at").String(w.Now.String()).Key("exporter").String("unbale").Key("labels").Strings(w.labels...)
	out.Key("source").Object(func() {
		out.Key("tool").String(w.FromID)
		if id := w.Source.Get("id"); w.fromLetta && id.IsText() {
			w.Put(out.Key("original_id"), agent.TextOf(id))
		}
	})
}
