package eliza

import (
	"cmp"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format/internal/elizachar"
)

// A writer builds a payload that both generations of importer take: version 1
// without a manifest, every author and room present, no createdAt on rooms or
// entities, and a type on every memory and log.
type writer struct {
	*agent.Conversion
	out *document.Builder
	// Ids, as JSON strings. The agent's own is also its entity's and its room's.
	self, world   []byte
	people, rooms [][]byte
	name          string
}

func write(c *agent.Conversion) ([]*document.Doc, error) {
	const perMessage, perFile = 330, 128 // what stands around each text
	w := &writer{Conversion: c, out: c.NewBuilder(perMessage, perFile)}
	w.self, w.world = w.id("agent", document.Value{}), w.id("world", document.Value{})
	for _, person := range c.People {
		w.people = append(w.people, w.id("entity", person.Source))
	}
	for _, conversation := range c.Conversations {
		w.rooms = append(w.rooms, w.id("room", conversation.Source))
	}

	out := w.out
	members := w.members()
	out.Object(func() {
		out.Literal(`"version":1`).Key("exportedAt").String(c.Now.String()).Key("sourceAgentId").Raw(w.self)
		out.Key("agent").Object(func() {
			out.Key("id").Raw(w.self).Literal(`"enabled":true`)
			// A plain string is the one form of knowledge that the database gives back whole.
			w.name = elizachar.Write(c, out, func(heading string, text agent.Text) {
				c.PutAfter(out, heading, text)
				out.Drain()
			})
		})
		out.Key("entities").Array(w.writeEntities)
		out.Key("memories").Array(w.writeMessages)
		out.Literal(`"components":[]`)
		out.Key("rooms").Array(func() { w.writeRooms(members) })
		out.Key("participants").Array(func() { w.writeParticipants(members) })
		out.Literal(`"relationships":[]`)
		out.Key("worlds").Array(func() { w.record(w.world, func() { out.Key("name").String(w.name).Literal(`"metadata":{}`) }) })
		out.Key("tasks").Array(w.writeTasks)
		out.Key("logs").Array(w.writeLogs)
	})
	return []*document.Doc{document.Written("", out.Bytes())}, nil
}

func (w *writer) id(scope string, source document.Value) []byte {
	return document.Quote(w.ID(scope, source).String())
}

func (w *writer) record(id []byte, fill func()) {
	w.out.Object(func() {
		w.out.Key("id").Raw(id).Key("agentId").Raw(w.self)
		fill()
	})
}

// members returns the people who spoke in each conversation.
func (w *writer) members() [][]int32 {
	members := make([][]int32, len(w.Conversations))
	seen := map[[2]int32]bool{}
	for i := range w.Messages {
		if m := &w.Messages[i]; m.Role == agent.FromUser && !seen[[2]int32{m.Conversation, m.Author}] {
			seen[[2]int32{m.Conversation, m.Author}] = true
			members[m.Conversation] = append(members[m.Conversation], m.Author)
		}
	}
	return members
}

func (w *writer) writeEntities() {
	entity := func(id []byte, name string) {
		w.record(id, func() { w.out.Key("names").Strings(name).Literal(`"metadata":{}`) })
	}
	entity(w.self, w.name)
	for i, person := range w.People {
		entity(w.people[i], cmp.Or(w.Take(person.Name), "User"))
	}
}

func (w *writer) writeRooms(members [][]int32) {
	room := func(id []byte, name, source, sort string) {
		w.record(id, func() {
			w.out.Key("worldId").Raw(w.world).Key("name").String(name).Key("source").String(source).Key("type").String(sort)
		})
	}
	room(w.self, w.name, "elizaos", "SELF")
	for i, conversation := range w.Conversations {
		sort := "DM"
		if len(members[i]) > 1 {
			sort = "GROUP"
		}
		room(w.rooms[i], cmp.Or(w.Take(conversation.Name), "Conversation"), cmp.Or(w.Take(conversation.Channel), "client_chat"), sort)
	}
	w.Keep(agent.Conversations, len(w.Conversations), "Each is a room, with the people who spoke in it.")
}

func (w *writer) writeParticipants(members [][]int32) {
	join := func(entity, room []byte) {
		w.out.Object(func() { w.out.Key("entityId").Raw(entity).Key("roomId").Raw(room).Literal(`"userState":null`) })
	}
	join(w.self, w.self)
	for i, room := range w.rooms {
		join(w.self, room)
		for _, person := range members[i] {
			join(w.people[person], room)
		}
	}
}

func (w *writer) writeMessages() {
	out, times := w.out, w.Times()
	for i := range w.Messages {
		m := &w.Messages[i]
		author := w.self
		if m.Role == agent.FromUser {
			author = w.people[m.Author]
		}
		out.Object(func() {
			out.Key("id").UUID(w.ID("message", m.Source)).Literal(`"type":"messages"`).Key("createdAt").Int(int64(times[i]))
			out.Key("content").Object(func() { w.writeContent(m) })
			out.Key("entityId").Raw(author).Key("agentId").Raw(w.self).Key("roomId").Raw(w.rooms[m.Conversation])
			out.Literal(`"metadata":{"type":"message"}`)
		})
		out.Drain()
	}
	w.Keep(agent.Messages, w.Count(agent.Messages), "What was said, with who said it and when.")
	w.Change(agent.ToolCalls, w.Count(agent.ToolCalls), "Each call and its result became one action result, which Eliza keeps out of the dialogue.")
	w.Change(agent.Summaries, w.Count(agent.Summaries), "Each became a message of the agent's, marked as a summary.")
}

func (w *writer) writeContent(m *agent.Message) {
	out, more := w.out, m.Details()
	w.Put(out.Key("text"), m.Text)
	if !more.Thought.IsEmpty() {
		w.Put(out.Key("thought"), more.Thought)
	}
	switch m.Role {
	case agent.ToolCall:
		status := "completed"
		if more.Failed {
			status = "failed"
		}
		w.Put(out.Key("type").String(actionResult).Key("actionName"), more.Tool)
		out.Key("actionStatus").String(status).Key("arguments").Raw(w.TakeJSON(more.Arguments, "input"))
	case agent.Summary:
		out.Key("type").String(summary)
	default:
	}
}

// writeTasks writes schedules as triggers. Eliza runs a task only if a worker
// of its name is registered, and the trigger's is the one that takes a prompt.
func (w *writer) writeTasks() {
	out := w.out
	for i := range w.Schedules {
		s := &w.Schedules[i]
		id, name := w.id("task", s.Source), cmp.Or(w.Take(s.Name), "Schedule")
		w.record(id, func() {
			out.Literal(`"name":"TRIGGER_DISPATCH","tags":["queue","repeat","trigger"]`).Key("description").String(name)
			out.Key("roomId").Raw(w.self).Key("worldId").Raw(w.world).Key("metadata").Object(func() {
				if s.Every > 0 {
					out.Key("updateInterval").Int(s.Every)
				}
				out.Key("trigger").Object(func() {
					out.Literal(`"version":1,"wakeMode":"inject_now","createdBy":"import","runCount":0`).Key("triggerId").Raw(id)
					w.Put(out.Key("displayName").String(name).Key("instructions"), s.Prompt)
					w.writeTiming(s)
				})
			})
		})
		w.Change(agent.Schedules, 1, "Each is a trigger task. Those on a cron or a date are switched off, since only Eliza can work out their next run: switch them on there.").Name(name)
	}
}

func (w *writer) writeTiming(s *agent.Schedule) {
	out := w.out
	switch {
	case !s.Cron.IsEmpty():
		w.Put(out.Literal(`"triggerType":"cron"`).Key("cronExpression"), s.Cron)
	case s.Every > 0:
		out.Literal(`"triggerType":"interval"`).Key("intervalMs").Int(s.Every)
	default:
		out.Literal(`"triggerType":"once"`).Key("scheduledAtIso").String(cmp.Or(s.At, w.Now).String())
	}
	if !s.TimeZone.IsEmpty() {
		w.Put(out.Key("timezone"), s.TimeZone)
	}
	out.Key("enabled").Bool(!s.Disabled && s.Cron.IsEmpty() && s.Every > 0)
}

func (w *writer) writeLogs() {
	for _, log := range w.Logs {
		w.out.Object(func() {
			w.out.Key("entityId").Raw(w.self).Key("roomId").Raw(w.self).Key("type").String(cmp.Or(w.Take(log.Type), "action"))
			w.out.Key("body").Raw(w.TakeJSON(log.Body, "text"))
		})
		w.out.Drain()
	}
	w.Keep(agent.Logs, len(w.Logs), "As logs.")
}
