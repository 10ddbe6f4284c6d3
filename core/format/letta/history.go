package letta

import (
	"bytes"
	"slices"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
)

const (
	sendMessage     = "send_message"
	reminderOpening = "<system-reminder>"
)

// What is in a history that no person saw.
var (
	renderedPrompt = &agent.Loss{Kind: "system messages", Reason: "Letta renders these from the prompt and the blocks, which are accounted for on their own."}
	machinePacket  = &agent.Loss{Kind: "machine messages", Reason: "Heartbeats, log-ins, a client's reminders, delivery receipts and the canned start-up exchange were typed by nobody."}
	strayThought   = &agent.Loss{Kind: "thoughts", Reason: "Encrypted reasoning, and thoughts that led to no reply or call, have no message to go with."}
	strayResult    = &agent.Loss{Kind: "tool results", Reason: "The calls that these answer are no longer in the file."}
	approval       = &agent.Loss{Kind: "approvals", Reason: "Only Letta records who allowed a tool call."}
	image          = &agent.Loss{Kind: "media", Reason: "The target has no place for images in messages."}
)

// A message is the members of a message record, found in one pass.
type message struct {
	document.Value
	id, role, content, name, createdAt, calls, callID, returns, approvals document.Value
}

func messageOf(record document.Value) (m message) {
	m.Value = record
	for name, member := range record.Named() {
		switch string(name) {
		case "id":
			m.id = member
		case "role":
			m.role = member
		case "content":
			m.content = member
		case "name":
			m.name = member
		case "created_at":
			m.createdAt = member
		case "tool_calls":
			m.calls = member
		case "tool_call_id":
			m.callID = member
		case "tool_returns":
			m.returns = member
		case "approvals":
			m.approvals = member
		}
	}
	return m
}

// A history recovers the conversation as its people saw it.
type history struct {
	*agent.Agent
	throughTool bool
	people      map[string]int32
	// calls holds the position of each call that awaits its result; -1 for
	// send_message, whose result is only a receipt.
	calls map[string]int
	// thoughts wait for the reply or call that they lead to.
	thoughts []agent.Text
	texts    []agent.Text // reused between messages
}

func readHistory(messages document.Value, a *agent.Agent, throughTool bool) {
	h := &history{Agent: a, throughTool: throughTool, people: map[string]int32{}, calls: map[string]int{}}
	a.Messages = make([]agent.Message, 0, messages.Len())
	for record := range messages.Objects() {
		switch m := messageOf(record); string(m.role.Bytes()) {
		case "system":
			h.aside(record, renderedPrompt)
		case "user":
			h.readUser(&m)
		case "assistant", "approval":
			h.readAssistant(&m)
		case "tool", "function":
			h.readResults(&m)
		case "summary":
			if text := agent.Join(h.readParts(&m), "\n\n"); !text.IsEmpty() {
				h.add(&m, agent.Message{Role: agent.Summary, Text: unwrapPacket(text).text})
			}
		}
	}
	h.dropThoughts()
	if len(a.Messages) > 0 {
		a.Conversations = []agent.Conversation{{Name: agent.Made("Conversation")}}
	}
}

func (h *history) aside(v document.Value, why *agent.Loss) {
	h.Asides = append(h.Asides, agent.Aside{Source: v, Why: why})
}

func (h *history) add(m *message, event agent.Message) {
	if !event.Source.Exists() {
		event.Source = m.Value
	}
	event.Time = agent.TimeOf(m.createdAt)
	h.Messages = append(h.Messages, event)
}

func (h *history) dropThoughts() {
	for _, thought := range h.thoughts {
		for _, source := range thought.Sources() {
			h.aside(source, strayThought)
		}
	}
	h.thoughts = nil
}

// withThoughts gives the waiting thoughts to a reply or call.
func (h *history) withThoughts(more *agent.More) *agent.More {
	if len(h.thoughts) == 0 {
		return more
	}
	if more == nil {
		more = &agent.More{}
	}
	more.Thought, h.thoughts = agent.Join(h.thoughts, "\n\n"), nil
	return more
}

// readParts returns a message's text parts, and sorts out its others.
func (h *history) readParts(m *message) []agent.Text {
	h.texts = h.texts[:0]
	keep := func(into *[]agent.Text, v document.Value) {
		if text := agent.TextOf(v); !text.IsBlank() {
			*into = append(*into, text)
		} else if text.Value().Exists() {
			h.aside(v, agent.Bookkeeping)
		}
	}
	keep(&h.texts, m.content)
	for part := range m.content.Elements() {
		switch string(part.Get("type").Bytes()) {
		case "text", "":
			keep(&h.texts, part.Get("text").Or(part))
		case "reasoning":
			keep(&h.thoughts, part.Get("reasoning"))
		case "summarized_reasoning":
			for summary := range part.Get("summary").Objects() {
				keep(&h.thoughts, summary.Get("text"))
			}
		case "redacted_reasoning", "omitted_reasoning":
			h.aside(part, strayThought)
		case "image":
			h.aside(part, image)
		}
	}
	return h.texts
}

func (h *history) readUser(m *message) {
	parts := h.readParts(m)
	said, role := parts[:0], agent.FromUser
	for _, part := range parts {
		packet := unwrapPacket(h.withoutReminders(part))
		switch packet.sort {
		case "heartbeat", "login":
			h.aside(m.Value, machinePacket)
			return
		case "system_alert":
			role = agent.Summary
		}
		said = append(said, packet.text)
	}
	text := agent.Join(said, "\n\n")
	if text.IsEmpty() {
		return
	}
	h.dropThoughts()
	// What a background agent is sent is a transcript, not a person speaking.
	if role == agent.Summary || h.Background {
		h.add(m, agent.Message{Role: agent.Summary, Text: text})
		return
	}
	h.add(m, agent.Message{Role: role, Text: text, Author: h.person(m.name)})
}

func (h *history) person(name document.Value) int32 {
	position, known := h.people[string(name.Bytes())]
	if !known {
		position = int32(len(h.People))
		h.people[name.Text()] = position
		h.People = append(h.People, agent.Person{Name: agent.TextOf(name).Or(agent.Made("User"))})
	}
	return position
}

// withoutReminders cuts off what a client put before the person's own words.
func (h *history) withoutReminders(part agent.Text) agent.Text {
	if !mayStartWith(part.Value(), '<') {
		return part
	}
	rest := strings.TrimSpace(part.Peek())
	if !strings.HasPrefix(rest, reminderOpening) {
		return part
	}
	for strings.HasPrefix(rest, reminderOpening) {
		_, rest, _ = strings.Cut(rest, "</system-reminder>")
		rest = strings.TrimSpace(rest)
	}
	h.aside(part.Value(), machinePacket)
	return agent.Made(rest)
}

// mayStartWith spares nearly every message from being decoded.
func mayStartWith(text document.Value, first byte) bool {
	initial := text.Initial()
	return initial == first || initial == '\\' || initial == ' '
}

type packet struct {
	sort string
	text agent.Text
}

// unwrapPacket takes a person's words out of Letta's JSON wrapper. Any other
// text, other JSON included, is literal.
func unwrapPacket(text agent.Text) packet {
	if !mayStartWith(text.Value(), '{') {
		return packet{text: text}
	}
	wrapper := document.Nested(text.PeekBytes())
	switch sort, said := wrapper.Get("type").Text(), wrapper.Get("message"); {
	case sort == "heartbeat" && wrapper.Get("reason").Exists(), sort == "login" && wrapper.Get("last_login").Exists():
		return packet{sort: sort}
	case (sort == "user_message" || sort == "system_alert") && said.IsText():
		return packet{sort, unwrapped(text, wrapper, said.Text(), "type", "message", "time")}
	}
	return packet{text: text}
}

// looksLikePacket reports whether a reader would take text for more than words.
func looksLikePacket(text agent.Text) bool {
	if text.Value().Kind() != document.String {
		return strings.HasPrefix(strings.TrimSpace(text.Peek()), "{") || strings.HasPrefix(strings.TrimSpace(text.Peek()), reminderOpening)
	}
	return unwrapPacket(text).sort != "" || mayStartWith(text.Value(), '<') && strings.HasPrefix(strings.TrimSpace(text.Peek()), reminderOpening)
}

// unwrapped returns the text from within a wrapper. It stands for the wrapper
// only if that has no members but the known ones; otherwise the wrapper is
// reported as dropped.
func unwrapped(outer agent.Text, wrapper document.Value, inner string, known ...string) agent.Text {
	for member := range wrapper.Members() {
		if !member.IsEmpty() && !slices.Contains(known, string(member.Name())) {
			return agent.Made(inner)
		}
	}
	return agent.Made(inner, outer.Sources()...)
}

func (h *history) readAssistant(m *message) {
	if !m.approvals.IsEmpty() {
		h.aside(m.approvals, approval)
	}
	texts := h.readParts(m)
	if len(h.Messages) == 0 && len(texts) > 0 && bytes.HasPrefix(texts[0].PeekBytes(), []byte("Bootup sequence complete")) {
		h.aside(m.Value, machinePacket)
		for call := range m.calls.Objects() {
			h.calls[call.Get("id").Text()] = -1
		}
		return
	}
	speaks := false
	for call := range m.calls.Objects() {
		speaks = speaks || call.Get("function").Get("name").Is(sendMessage)
	}
	if h.throughTool || speaks {
		h.thoughts = append(h.thoughts, texts...)
	} else if len(texts) > 0 {
		h.add(m, agent.Message{Role: agent.FromAgent, Text: agent.Join(texts, "\n\n"), More: h.withThoughts(nil)})
	}
	for call := range m.calls.Objects() {
		h.readCall(m, call)
	}
}

func (h *history) readCall(m *message, call document.Value) {
	function, id := call.Get("function"), call.Get("id").Text()
	name, raw := function.Get("name"), function.Get("arguments")
	arguments := agent.AnyOf(raw)
	if name.Is(sendMessage) {
		parsed := document.Nested(arguments.PeekBytes())
		if said := parsed.Get("message"); said.IsText() {
			if thought := parsed.Get("inner_thoughts").Or(parsed.Get("thinking")); !thought.IsEmpty() {
				h.thoughts = append(h.thoughts, agent.Made(thought.Text()))
			}
			h.calls[id] = -1
			h.aside(name, agent.Bookkeeping)
			text := unwrapped(arguments, parsed, said.Text(), "message", "inner_thoughts", "thinking", "request_heartbeat")
			h.add(m, agent.Message{Role: agent.FromAgent, Text: text, More: h.withThoughts(nil)})
			return
		}
	}
	h.calls[id] = len(h.Messages)
	h.add(m, agent.Message{Source: call, Role: agent.ToolCall, More: h.withThoughts(&agent.More{Tool: agent.TextOf(name), Arguments: arguments})})
}

// readResults pairs results with their calls by id. A result stands in
// tool_returns, or in the message's text, or in both.
func (h *history) readResults(m *message) {
	text := agent.Join(h.readParts(m), "\n\n")
	answered, shared := false, false
	for result := range m.returns.Objects() {
		if response := result.Get("func_response"); !response.IsEmpty() {
			whole := m.Value
			if m.returns.Size() > result.Size()+1 {
				whole = result // one of several
			}
			answered = true
			if own := result.Get("tool_call_id"); own.IsEmpty() && shared {
				h.aside(whole, strayResult) // the message's own id answers one call
			} else {
				shared = shared || own.IsEmpty()
				h.answer(own.Or(m.callID), whole, agent.AnyOf(response), result.Get("status").Is("error"))
			}
		}
	}
	if !answered {
		h.answer(m.callID, m.Value, text, m.returns.First().Get("status").Is("error"))
	} else if !text.IsEmpty() {
		h.aside(m.content, agent.Bookkeeping)
	}
}

func (h *history) answer(callID, source document.Value, response agent.Text, failed bool) {
	position, called := h.calls[callID.Text()]
	delete(h.calls, callID.Text())
	switch {
	case !called:
		h.aside(source, strayResult)
	case position < 0:
		h.aside(source, machinePacket)
	default:
		if wrapper := document.Nested(response.PeekBytes()); wrapper.Get("status").IsText() && wrapper.Get("message").Exists() {
			inner := agent.AnyOf(wrapper.Get("message"))
			failed = failed || wrapper.Get("status").Is("Failed")
			response = unwrapped(response, wrapper, inner.Peek(), "status", "message", "time")
		}
		call := &h.Messages[position]
		call.Text, call.More.Failed, call.More.Parts = response, failed, []document.Value{source}
	}
}
