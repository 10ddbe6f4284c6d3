package letta

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/unbale/unbale/core/document"
)

func numbered(prefix string, n int) string { return prefix + "-" + strconv.Itoa(n) }

// copyMembers copies an object's members, but for the named ones. The legacy
// layout spells metadata with an underscore, which only tools have kept.
func copyMembers(out *document.Builder, object document.Value, except ...string) {
	for member := range object.Members() {
		name := string(member.Name())
		if slices.Contains(except, name) {
			continue
		}
		if name == "metadata_" && !object.Get("tool_type").Exists() && !object.Get("json_schema").Exists() {
			name = "metadata"
		}
		if (name == "created_at" || name == "updated_at") && lacksZone(member.Text()) {
			out.Key(name).String(member.Text() + "Z")
		} else {
			out.AnyKey(name).Raw(member.Raw())
		}
	}
}

// lacksZone recognises the legacy layout's times, which are UTC and do not say so.
func lacksZone(text string) bool {
	_, err := time.Parse("2006-01-02T15:04:05", text)
	return err == nil
}

// upgraded returns a legacy file in the current layout. Members that it does not
// know stay where they are; the next round of mending sees to those that matter.
func (f file) upgraded() []byte {
	out := document.NewBuilder(f.Length())
	list := func(name string, objects document.Value, prefix string, except ...string) (ids []string) {
		out.Key(name).Array(func() {
			for object := range objects.Objects() {
				ids = append(ids, numbered(prefix, len(ids)))
				out.Object(func() { copyMembers(out.Key("id").String(ids[len(ids)-1]), object, append(except, "id")...) })
			}
		})
		return ids
	}
	out.Object(func() {
		blocks := list("blocks", f.Get("core_memory"), "block")
		tools := list("tools", f.Get("tools"), "tool")
		out.Key("agents").Array(func() {
			out.Object(func() {
				copyMembers(out.Key("id").String("agent-0"), f.Value,
					"id", "core_memory", "tools", "messages", "tags", "tool_exec_environment_variables", "in_context_message_indices")
				out.Key("block_ids").Strings(blocks...).Key("tool_ids").Strings(tools...).Literal(`"include_base_tools":false,"include_base_tool_rules":false`)
				if !f.Get("agent_type").Exists() {
					out.Key("agent_type").String("memgpt_agent")
				}
				f.upgradeLists(out)
				messages := list("messages", f.Get("messages"), "message", "in_context")
				out.Key("in_context_message_ids").Strings(f.legacyContext(messages)...)
			})
		})
		out.Literal(`"groups":[],"files":[],"sources":[],"mcp_servers":[]`)
	})
	return out.Bytes()
}

func (f file) upgradeLists(out *document.Builder) {
	out.Key("tags").Array(func() {
		for tag := range f.Get("tags").Elements() {
			out.Raw(cmp.Or(tag.Get("tag"), tag).Raw())
		}
	})
	// The import's option for secrets needs both objects.
	for _, name := range []string{"secrets", "tool_exec_environment_variables"} {
		out.Key(name).Object(func() {
			variables := f.Get("tool_exec_environment_variables")
			copyMembers(out, variables)
			for variable := range variables.Objects() {
				out.AnyKey(variable.Get("key").Text()).String(variable.Get("value").Text())
			}
		})
	}
	if variables := f.Get("tool_exec_environment_variables"); slices.ContainsFunc(slices.Collect(variables.Objects()), func(variable document.Value) bool {
		return !variable.Get("description").IsEmpty()
	}) {
		out.Key("original_tool_exec_environment_variables").Raw(variables.Raw())
	}
}

// legacyContext keeps the indices' own order, which is the one that the model saw.
func (f file) legacyContext(messages []string) (ids []string) {
	for index := range f.Get("in_context_message_indices").Elements() {
		if n, ok := index.Int(); ok && n >= 0 && n < len(messages) {
			ids = append(ids, messages[n])
		}
	}
	for n, record := range slices.Collect(f.Get("messages").Objects()) {
		if record.Get("in_context").Bool() && !f.Get("in_context_message_indices").Exists() {
			ids = append(ids, messages[n])
		}
	}
	return ids
}
