package letta

import (
	"cmp"
	"strconv"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
)

type historyWriter struct {
	*writer
	count   int
	scratch []byte
	// names are the people's, as JSON; nil where there is nobody to tell apart.
	names [][]byte
}

func (w *writer) writeHistory(system string, window int) {
	h := &historyWriter{writer: w, names: make([][]byte, len(w.People))}
	for i, spoken := range w.MessagesBy(agent.People) {
		if spoken > 0 && !w.People[i].Name.IsBlank() {
			h.names[i] = document.Quote(w.TakePerson(int32(i)))
		}
	}
	times, first := w.Times(), w.firstInContext(window, len(system))
	context, empty := []string{numbered("message", 0)}, 0
	w.out.Key("messages").Array(func() {
		h.message("system", append(times, w.Now)[0]-1, func() { w.out.Key("content").Raw(textParts(document.Quote(system))) })
		for i := range w.Messages {
			m, from := &w.Messages[i], h.count
			if m.Role.IsSpeech() && m.Text.IsEmpty() && m.Details().Thought.IsEmpty() {
				w.Drop(agent.Messages, i, "These have no text, and an empty message breaks Letta's history.")
				empty++
				continue
			}
			h.write(m, times[i])
			for ; i >= first && m.Conversation == w.Messages[first].Conversation && from < h.count; from++ {
				context = append(context, numbered("message", from))
			}
		}
	})
	w.out.Key("in_context_message_ids").Strings(context...)

	w.Keep(agent.Messages, w.Count(agent.Messages)-empty, "What was said, with who said it and when.")
	w.Keep(agent.ToolCalls, w.Count(agent.ToolCalls), "Each with its result.")
	w.Keep(agent.Summaries, w.Count(agent.Summaries), "As the notices in which Letta keeps its own.")
	if len(w.Conversations) > 1 {
		w.Change(agent.Conversations, len(w.Conversations), "Letta has one history, so they were joined. Only the end of the latest is in the model's context.")
	} else {
		w.Keep(agent.Conversations, len(w.Conversations), "As the agent's history.")
	}
	if len(context) < h.count {
		w.grant("The agent needs this to reach the messages that are not in its context.", "conversation_search")
	}
}

// firstInContext finds where the end of the latest conversation starts to fit in
// half of the window. Providers want a context that opens with a user's turn.
func (w *writer) firstInContext(window, systemBytes int) (first int) {
	const bytesPerToken, perMessage = 3, 64
	latest := len(w.Messages) - 1
	for i := range w.Messages {
		if w.Messages[i].Time > w.Messages[latest].Time {
			latest = i
		}
	}
	first, room := len(w.Messages), window*bytesPerToken/2-systemBytes
	for i := len(w.Messages) - 1; i >= 0; i-- {
		m := &w.Messages[i]
		if m.Conversation != w.Messages[latest].Conversation {
			continue
		}
		if room -= m.Text.Size() + m.Details().Arguments.Size() + perMessage; room < 0 {
			break
		}
		if m.Role == agent.FromUser || m.Role == agent.Summary {
			first = i
		}
	}
	return first
}

func (h *historyWriter) message(role string, at agent.Time, fill func()) {
	out := h.out
	out.Object(func() {
		h.scratch = append(strconv.AppendInt(append(h.scratch[:0], `"message-`...), int64(h.count), 10), '"')
		out.Key("id").Raw(h.scratch).Key("role").String(role)
		fill()
		h.scratch = append(at.Append(append(h.scratch[:0], '"')), '"')
		out.Key("created_at").Raw(h.scratch)
	})
	h.count++
}

func (h *historyWriter) content(thought, text agent.Text) {
	out := h.out
	out.Key("content").Array(func() {
		if !thought.IsEmpty() {
			out.Object(func() { h.Put(out.Literal(`"type":"reasoning","is_native":false`).Key("reasoning"), thought) })
		}
		if !text.IsEmpty() {
			out.Object(func() { h.Put(out.Literal(`"type":"text"`).Key("text"), text) })
		}
	})
}

func (h *historyWriter) packet(sort string, text agent.Text, at agent.Time) agent.Text {
	return agent.Made(string(document.Make(func(out *document.Builder) {
		h.Put(out.Key("type").String(sort).Key("message"), text)
		out.Key("time").String(at.String())
	})))
}

func (h *historyWriter) write(m *agent.Message, at agent.Time) {
	switch more := m.Details(); m.Role {
	case agent.FromUser:
		text := m.Text
		if looksLikePacket(text) { // a person's words must not pass for the system's
			text = h.packet("user_message", text, at)
		}
		h.message("user", at, func() {
			h.content(agent.Text{}, text)
			if name := h.names[m.Author]; name != nil {
				h.out.Key("name").Raw(name)
			}
		})
	case agent.Summary:
		h.message("user", at, func() { h.content(agent.Text{}, h.packet("system_alert", m.Text, at)) })
	case agent.FromAgent:
		h.message("assistant", at, func() { h.content(more.Thought, m.Text) })
	case agent.ToolCall:
		h.writeCall(m, more, at)
	}
}

func (h *historyWriter) writeCall(m *agent.Message, more agent.More, at agent.Time) {
	out, id, name := h.out, h.ID("call", m.Source).String(), cmp.Or(h.Take(more.Tool), "tool")
	h.message("assistant", at, func() {
		h.content(more.Thought, agent.Text{})
		out.Key("tool_calls").Array(func() {
			out.Object(func() {
				out.Key("id").String(id).Literal(`"type":"function"`).Key("function").Object(func() {
					out.Key("name").String(name).Key("arguments").String(string(h.TakeJSON(more.Arguments, "input")))
				})
			})
		})
	})
	status, outcome := "OK", "success"
	if more.Failed {
		status, outcome = "Failed", "error"
	}
	result := document.Quote(string(document.Make(func(out *document.Builder) {
		h.Put(out.Key("status").String(status).Key("message"), m.Text)
		out.Key("time").String(at.String())
	})))
	h.message("tool", at, func() {
		out.Key("name").String(name).Key("tool_call_id").String(id).Key("content").Raw(textParts(result)).Key("tool_returns").Array(func() {
			out.Object(func() {
				out.Key("tool_call_id").String(id).Key("status").String(outcome).Key("func_response").Raw(result)
			})
		})
	})
}
