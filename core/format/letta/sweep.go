package letta

import (
	"slices"
	"strconv"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
)

var (
	echoingCall = &agent.Loss{Kind: agent.ToolCalls, Reason: "These calls wrote or looked up what was left out, and would repeat it."}
	unused      = &agent.Loss{Kind: "copies", Reason: "Thoughts, results, links and shared objects go with what was left out."}
)

// repeats reports whether a tool's calls hold copies of a kind of thing.
func repeats(tool string, kinds map[agent.Kind]bool) bool {
	return kinds[agent.Memories] && strings.Contains(tool, "memory") || kinds[agent.Documents] && strings.HasSuffix(tool, "_files") ||
		kinds[agent.Timeline] && tool == "conversation_search"
}

type sweeper struct {
	file
	*format.Removal
}

func sweep(src *format.Source, removal *format.Removal) (patches []document.Patch) {
	s := sweeper{file{src.Root()}, removal}
	s.sweepAgents()
	for _, a := range removal.Bundle.Agents {
		s.sweepHistory(a)
	}
	gone := map[string]bool{}
	note := func(list document.Value) {
		for object := range list.Objects() {
			if s.Gone[object] && object.Get("id").IsText() {
				gone[object.Get("id").Text()] = true
			}
		}
	}
	for _, p := range prefixes {
		note(s.Get(p.list))
	}
	for source := range s.agents() {
		note(source.Get("messages"))
	}
	for source := range s.agents() {
		for _, list := range []string{"block_ids", "tool_ids", "group_ids", "in_context_message_ids"} {
			s.unlink(source.Get(list), gone)
		}
		for link := range source.Get("files_agents").Objects() {
			if gone[link.Get("file_id").Text()] {
				s.Also(link, unused)
			}
		}
	}
	for group := range s.Get("groups").Objects() {
		s.unlink(group.Get("agent_ids"), gone)
		s.unlink(group.Get("shared_block_ids"), gone)
	}
	s.sweepRules()
	return s.renumberContext()
}

func (s sweeper) unlink(references document.Value, gone map[string]bool) {
	for reference := range references.Elements() {
		if gone[reference.Text()] {
			s.Gone[reference] = true
		}
	}
}

// sweepAgents removes what only a departing agent used, and objects that belong
// to no agent when all of their kind go.
func (s sweeper) sweepAgents() {
	kept, leaving := map[document.Value]bool{}, false
	for _, a := range s.Bundle.Agents {
		leaving = leaving || s.Gone[a.Source]
		for _, kind := range []agent.Kind{agent.Memories, agent.Tools, agent.Documents} {
			for i := range a.Positions(kind) {
				source := a.Entry(kind, i).Source
				kept[source] = kept[source] || !s.Gone[a.Source]
			}
		}
	}
	for list, kind := range map[string]agent.Kind{"blocks": agent.Memories, "tools": agent.Tools, "files": agent.Documents} {
		for object := range s.Get(list).Objects() {
			stays, attached := kept[object]
			if copied := list == "files" && isSkillCopy(object); copied && s.Kinds[agent.Skills] || !copied && !stays && (attached || s.Whole[kind]) {
				s.Also(object, unused)
			}
		}
	}
	if leaving { // only one agent stays, and one is no group
		for group := range s.Get("groups").Objects() {
			s.Also(group, unused)
		}
	}
}

// sweepHistory removes the records of a turn that lost a message, where they
// hold what no person saw: its thoughts, receipts and approvals.
func (s sweeper) sweepHistory(a *agent.Agent) {
	for _, m := range a.Messages {
		// A background agent's whole history is transcripts of the others'.
		if more := m.Details(); m.Role == agent.ToolCall && repeats(more.Tool.Peek(), s.Kinds) || a.Background && s.Kinds[agent.Timeline] {
			s.Also(m.Source, echoingCall)
			for _, part := range more.Parts {
				s.Gone[part] = true
			}
		}
	}
	goneCalls := map[string]bool{}
	history := a.Source.Get("messages")
	records := slices.AppendSeq(make([]document.Value, 0, history.Len()), history.Objects())
	for _, record := range records {
		m := messageOf(record)
		if s.Whole[agent.Timeline] && !m.role.Is("system") {
			s.Gone[record] = true
		}
		left := s.thin(m.calls, func(call document.Value) bool { return s.Gone[record] || s.Gone[call] })
		for call := range m.calls.Objects() {
			goneCalls[call.Get("id").Text()] = s.Gone[call]
		}
		if !left && !m.calls.IsEmpty() && !speaks(a, record) {
			s.Gone[record] = true
		}
		ownCallGoes := goneCalls[m.callID.Text()]
		answers := func(answer document.Value) bool {
			if id := answer.Get("tool_call_id"); !id.IsEmpty() {
				return goneCalls[id.Text()]
			}
			return ownCallGoes
		}
		for _, list := range []document.Value{m.returns, m.approvals} {
			if !list.IsEmpty() && !s.thin(list, answers) {
				s.Gone[record] = true
			}
		}
		if m.role.Is("tool") && m.returns.IsEmpty() && ownCallGoes {
			s.Gone[record] = true
		}
	}
	// A thought that stands in a record of its own goes with its reply.
	var thoughts []document.Value
	for _, m := range a.Messages {
		if s.Gone[m.Source] {
			thoughts = append(thoughts, m.Details().Thought.Sources()...)
		}
	}
	for _, thought := range thoughts {
		if at, _ := slices.BinarySearchFunc(records, thought, byPosition); at > 0 && records[at-1].Get("tool_calls").IsEmpty() && !speaks(a, records[at-1]) {
			s.Gone[records[at-1]] = true
		}
	}
}

func byPosition(a, b document.Value) int { return a.Ordinal() - b.Ordinal() }

// speaks reports whether a record is the source of something said.
func speaks(a *agent.Agent, record document.Value) bool {
	at, _ := slices.BinarySearchFunc(a.Messages, record, func(m agent.Message, record document.Value) int {
		if record.Contains(m.Source) {
			return 0
		}
		return byPosition(m.Source, record)
	})
	for ; at < len(a.Messages) && record.Contains(a.Messages[at].Source); at++ {
		if a.Messages[at].Source == record {
			return true
		}
	}
	return false
}

// thin removes the elements that go, and reports whether any is left.
func (s sweeper) thin(list document.Value, goes func(document.Value) bool) (left bool) {
	for element := range list.Objects() {
		if goes(element) {
			s.Gone[element] = true
		} else {
			left = true
		}
	}
	return left
}

func (s sweeper) sweepRules() {
	names := map[string]bool{}
	for tool := range s.Get("tools").Objects() {
		names[tool.Get("name").Text()] = s.Gone[tool]
	}
	for source := range s.agents() {
		for rule := range source.Get("tool_rules").Objects() {
			if names[rule.Get("tool_name").Text()] {
				s.Also(rule, unused)
			}
		}
	}
}

// renumberContext keeps a legacy file's indices on the messages that they meant.
func (s sweeper) renumberContext() (patches []document.Patch) {
	var positions []int
	next := 0
	for record := range s.Get("messages").Elements() {
		if s.Gone[record] {
			positions = append(positions, -1)
		} else {
			positions, next = append(positions, next), next+1
		}
	}
	for index := range s.Get("in_context_message_indices").Elements() {
		if n, ok := index.Int(); ok && n >= 0 && n < len(positions) && positions[n] >= 0 {
			patches = append(patches, document.Replace(index, []byte(strconv.Itoa(positions[n]))))
		} else {
			s.Gone[index] = true
		}
	}
	return patches
}
