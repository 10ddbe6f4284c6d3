// Package letta is Letta's agent file, in its current and its legacy layout.
package letta

import (
	"iter"
	"slices"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
)

// Format is the Letta agent file.
var Format = &format.Format{
	Info: format.Info{
		ID: "letta", Name: "Letta agent file", Platform: "Letta", Extension: ".af",
		Description: "An agent with its memory blocks, tools and history, for a Letta server.",
		Steps: []string{
			"Import the file in Letta's ADE, or post it to /v1/agents/import. Turn off overriding existing tools.",
			"Check that the server has a key for the provider of the agent's model.",
		},
	},
	Sniff: sniff, Read: read, Check: check, Write: write,
	Leftovers: leftovers, Rename: rename, SetModel: setModel, Sweep: sweep, Finish: finish,
}

func sniff(src *format.Source) bool {
	f := file{src.Root()}
	return f.Get("agents").Kind() == document.Array || f.isLegacy()
}

func rename(_ *format.Source, a *agent.Agent, name string) []document.Patch {
	return []document.Patch{document.Set(a.Source, "name", document.Quote(name))}
}

// A file is the one JSON object of an agent file.
type file struct{ document.Value }

// isLegacy reports whether the file is one agent with everything inline.
func (f file) isLegacy() bool {
	return f.Get("agents").Kind() != document.Array && f.Get("core_memory").Exists() && f.Get("messages").Exists()
}

func (f file) agents() iter.Seq[document.Value] {
	if f.isLegacy() {
		return slices.Values([]document.Value{f.Value})
	}
	return f.Get("agents").Objects()
}

// byID indexes one of the file's shared lists. It and attached match ids as
// mending will, so that the limit on what agents share holds for the mended file.
func (f file) byID(list string) map[string]document.Value {
	objects := map[string]document.Value{}
	for object := range f.Get(list).Objects() {
		if id := object.Get("id").Text(); !objects[id].Exists() {
			objects[id] = object
		}
	}
	return objects
}

// attached returns the objects that an agent lists by id, each once.
func attached(ids document.Value, objects map[string]document.Value) (found []document.Value) {
	listed := slices.Collect(ids.Elements())
	if ids.IsText() {
		listed = append(listed, ids)
	}
	seen := map[document.Value]bool{}
	for _, id := range listed {
		if object, ok := objects[agent.AnyOf(id).Peek()]; ok && !seen[object] {
			seen[object], found = true, append(found, object)
		}
	}
	return found
}

// inAgent returns each pattern as it applies in both layouts.
func inAgent(why *agent.Loss, patterns ...string) (both []agent.Leftover) {
	for _, pattern := range patterns {
		both = append(both, agent.Leftovers(why, "agents.*."+pattern, pattern)...)
	}
	return both
}

var leftovers = slices.Concat(
	inAgent(&agent.Loss{Kind: "tool rules", Reason: "Only Letta orders and limits tool calls by rule."}, "tool_rules.*"),
	inAgent(&agent.Loss{Kind: "settings", Reason: "Letta's model, embedding and context settings mean nothing to the target."},
		"llm_config", "embedding_config", "model_settings", "compaction_settings", "response_format", "agent_type", "timezone",
		"max_files_open", "per_file_view_window_char_limit", "enable_sleeptime", "message_buffer_autoclear", "parallel_tool_calls",
		"secrets", "tool_exec_environment_variables"),
	agent.Leftovers(&agent.Loss{Kind: "groups", Reason: "Only Letta runs agents as a group."}, "groups.*"),
	inAgent(agent.Bookkeeping,
		"id", "block_ids", "tool_ids", "source_ids", "folder_ids", "group_ids", "files_agents", "created_at", "updated_at", "version",
		"in_context_message_ids", "in_context_message_indices",
		"messages.*.id", "messages.*.type", "messages.*.role", "messages.*.model", "messages.*.name", "messages.*.agent_id",
		"messages.*.created_at", "messages.*.updated_at", "messages.*.in_context", "messages.*.otid", "messages.*.group_id",
		"messages.*.sender_id", "messages.*.tool_call_id", "messages.*.approval_request_id",
		"messages.*.content.*.type", "messages.*.content.*.signature", "messages.*.content.*.is_native",
		"messages.*.tool_calls.*.id", "messages.*.tool_calls.*.type",
		"messages.*.tool_returns.*.tool_call_id", "messages.*.tool_returns.*.status"),
	agent.Leftovers(agent.Bookkeeping,
		"metadata.revision_id", "*.*.id", "*.*.created_at", "*.*.updated_at", "*.*.limit", "*.*.read_only",
		"*.*.created_by_id", "*.*.last_updated_by_id", "*.*.project_id", "sources.*.embedding_config",
		"files.*.source_id", "files.*.file_name", "files.*.file_type", "files.*.file_size", "files.*.processing_status",
		"files.*.total_chunks", "files.*.chunks_embedded"),
)
