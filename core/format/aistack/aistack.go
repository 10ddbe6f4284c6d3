// Package aistack is aistack's portable agent file, version 1.
package aistack

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/refusal"
)

// Format is the aistack agent file.
var Format = &format.Format{
	Info: format.Info{
		ID: "aistack", Name: "aistack agent file", Platform: "aistack", Extension: ".aistack-agent",
		Description: "A prompt, a list of tools and memory entries, without conversations, for aistack's import.",
		Steps: []string{
			"Run aistack agent-portable import with the file. It makes a new identity.",
			"Check that aistack has the tools in tool_whitelist.",
		},
	},
	Sniff: sniff, Read: read, Check: check, Write: write, Compressible: true,
	Leftovers: leftovers, Verify: verify, Rename: rename, FreshIDs: freshIdentity, Finish: finish,
}

const magic = "aistack-agent"

func sniff(src *format.Source) bool {
	return src.Root().Get("magic").Is(magic) || src.Root().Get("memory_snapshot").Exists()
}

// Tags on an entry say what it was. The first is upstream's, for Letta's blocks.
const (
	blockTag    = "core-memory"
	userTag     = "about-the-user"
	documentTag = "document"
	skillTag    = "skill"
	// promptTag marks a block that the prompt holds too.
	promptTag = "in-prompt"
)

var leftovers = slices.Concat(
	agent.Leftovers(&agent.Loss{Kind: "labels", Reason: "The target has no place for aistack's type, capabilities, tags and namespaces."},
		"agent.type", "agent.capabilities", "metadata.labels", "memory_snapshot.entries.*.tags", "memory_snapshot.entries.*.namespace"),
	agent.Leftovers(agent.Bookkeeping, "magic", "format_version", "integrity", "agent.identity_id", "metadata.exported_at", "metadata.exporter",
		"metadata.aistack_version", "metadata.source", "memory_snapshot.format", "memory_snapshot.entries_count"),
)

func entriesOf(root document.Value) document.Value { return root.Get("memory_snapshot").Get("entries") }

// majorVersion compares as a number, as upstream does: "01.0" is version 1.
func majorVersion(version document.Value) (major int, wellFormed bool) {
	first, second, _ := strings.Cut(version.Text(), ".")
	major, _ = strconv.Atoi(first) // too many digits give the largest int
	return major, first != "" && second != "" && strings.Trim(first+second, "0123456789") == ""
}

func read(src *format.Source) (*agent.Bundle, error) {
	root := src.Root()
	if major, ok := majorVersion(root.Get("format_version")); ok && major > 1 {
		return nil, refusal.TooNew.Because("This aistack file has major version %d, and Unbale reads version 1.", major).At("format_version")
	}
	described := root.Get("agent")
	a := &agent.Agent{
		Source: root, UUID: described.Get("identity_id").Text(),
		Name: agent.TextOf(described.Get("name")), Description: agent.TextOf(described.Get("description")),
		Model: agent.Model{Name: agent.TextOf(described.Get("model")), Type: agent.TextOf(described.Get("type"))},
	}
	if prompt := described.Get("system_prompt_override"); prompt.IsText() && !prompt.IsEmpty() {
		a.Instructions = []agent.Instruction{{Source: prompt, Title: "System prompt", Text: agent.TextOf(prompt)}}
	} else {
		if prompt.Exists() { // a place to write one
			a.Instructions = []agent.Instruction{{Source: prompt, Title: "System prompt"}}
		}
		a.Warnings = []string{"This agent uses the prompt that aistack has built in for its type. That is not in the file, so write one at the destination."}
	}
	for _, name := range agent.TextsOf(described.Get("tool_whitelist")) {
		a.Tools = append(a.Tools, agent.Tool{Source: name.Value(), Type: agent.BuiltIn, Name: name})
	}
	for entry := range entriesOf(root).Objects() {
		readEntry(entry, a)
	}
	return &agent.Bundle{Layout: "version 1", Agents: []*agent.Agent{a}, Records: map[string]int{"entries": entriesOf(root).Len()}}, nil
}

func readEntry(entry document.Value, a *agent.Agent) {
	tagged := func(tag string) bool {
		return slices.ContainsFunc(slices.Collect(entry.Get("tags").Elements()), func(v document.Value) bool { return v.Is(tag) })
	}
	key, content := agent.TextOf(entry.Get("key")), agent.TextOf(entry.Get("content"))
	m := agent.Memory{Source: entry, Label: key, Text: content, Description: agent.TextOf(entry.Get("metadata").Get("description")), Place: agent.Recalled}
	switch {
	case tagged(documentTag) || tagged(skillTag):
		a.Documents = append(a.Documents, agent.Document{Source: entry, Name: key, Content: content})
		return
	case tagged(promptTag):
	case tagged(userTag) || tagged(blockTag) && key.Peek() == "human":
		m.Place = agent.User
	case tagged(blockTag) && key.Peek() == "persona":
		m.Place = agent.Self
	case tagged(blockTag):
		m.Place = agent.InContext
	}
	a.Memories = append(a.Memories, m)
}

func rename(src *format.Source, _ *agent.Agent, name string) []document.Patch {
	return []document.Patch{document.Set(src.Root().Get("agent"), "name", document.Quote(name))}
}

func freshIdentity(src *format.Source) []document.Patch {
	return []document.Patch{document.Set(src.Root().Get("agent"), "identity_id", document.Quote(uuid.NewString()))}
}

// Template returns the file that aistack exports for one of its [Types]. Its
// prompt is empty, which selects the one that aistack has built in.
func Template(sort string) []byte {
	return document.Indented(document.Make(func(out *document.Builder) {
		out.Key("magic").String(magic).Key("format_version").String("1.0").Key("agent").Object(func() {
			out.Key("type").String(sort).Key("name").String(strings.ToUpper(sort[:1]) + sort[1:]).Key("system_prompt_override").Literal("null")
		})
		out.Literal(`"memory_snapshot":{"format":"json-entries","entries_count":0,"entries":[]}`).Key("metadata").Object(func() {
			out.Key("exported_at").String(agent.TimeAt(time.Now()).String()).Key("exporter").String("unbale").Key("labels").Strings("template")
		})
	}))
}
