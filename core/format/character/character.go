// Package character is Eliza's character file. Every generation is read, and
// what is written passes the strict schema with which Eliza 2 loads a file.
package character

import (
	"slices"

	"github.com/google/uuid"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/format/internal/elizachar"
	"github.com/unbale/unbale/core/scan"
)

// Format is the Eliza character file.
var Format = &format.Format{
	Info: format.Info{
		ID: "character", Name: "Eliza character", Platform: elizachar.Platform, Extension: ".json",
		Description: "The personality and knowledge alone, as a character.json that Eliza starts from.",
		Steps: []string{
			"Start Eliza with this file as its character.",
			"Install a model provider's plugin, and the plugins that the character names.",
		},
	},
	Sniff: sniff, Read: read, Check: check, Write: write,
	Leftovers: leftovers, Hints: hints, Rename: rename, FreshIDs: freshID,
	Character: func(src *format.Source) []document.Value { return []document.Value{src.Root()} },
}

// sniff asks for a field that a package.json or the like would not have.
func sniff(src *format.Source) bool {
	root := src.Root()
	has := func(name string) bool { return root.Get(name).Exists() }
	return slices.ContainsFunc([]string{"bio", "lore", "messageExamples", "postExamples", "adjectives", "modelProvider"}, has) ||
		has("name") && (root.Get("system").IsText() || root.Get("style").Get("all").Exists() || has("knowledge") || onlyKnownFields(root))
}

func onlyKnownFields(root document.Value) bool {
	for member := range root.Members() {
		if Shape.Order(member.Name()) < 0 {
			return false
		}
	}
	return true
}

var leftovers = slices.Concat(
	agent.Leftovers(elizachar.Settings, "settings", "secrets", "clients", "clientConfig", "modelProvider", "modelSettings"),
	agent.Leftovers(elizachar.Templates, "templates"),
	agent.Leftovers(agent.Bookkeeping, "id", "knowledge.*.item.case"),
)

func generation(root document.Value) string {
	first := root.Get("messageExamples").First()
	switch {
	case root.Get("modelProvider").Exists() || root.Get("clients").Exists() || root.Get("lore").Exists() || first.First().Get("user").Exists():
		return "0.x"
	case first.Kind() == document.Array || root.Get("knowledge").First().IsText():
		return "1.x"
	}
	return "2.x"
}

func read(src *format.Source) (*agent.Bundle, error) {
	root := src.Root()
	a := &agent.Agent{Source: root, UUID: root.Get("id").Text()}
	elizachar.Read(root.Get, a)
	a.Description = agent.TextOf(root.Get("description")).Or(a.Description)
	records := map[string]int{}
	for _, list := range []string{"messageExamples", "postExamples", "knowledge", "plugins"} {
		records[list] = root.Get(list).Len()
	}
	return &agent.Bundle{Layout: "generation " + generation(root), Agents: []*agent.Agent{a}, Records: records}, nil
}

func writeKnowledgeItem(out *document.Builder, writeText func()) {
	// "path" is the schema's only case for a string, whatever the string is.
	out.Key("item").Object(func() {
		out.Key("case").String("path").Key("value")
		writeText()
	})
}

func knowledgeItem(text []byte) []byte {
	return document.Make(func(out *document.Builder) { writeKnowledgeItem(out, func() { out.Raw(text) }) })
}

func write(c *agent.Conversion) ([]*document.Doc, error) {
	out := document.NewBuilder(0)
	out.Object(func() {
		out.Key("id").UUID(c.ID("agent", document.Value{}))
		elizachar.Write(c, out, func(heading string, text agent.Text) {
			out.Object(func() { writeKnowledgeItem(out, func() { c.PutLater(out, heading, text) }) })
		})
	})
	for _, kind := range []agent.Kind{agent.Conversations, agent.Messages, agent.ToolCalls, agent.Summaries, agent.People, agent.Schedules, agent.Logs} {
		c.DropAll(kind, "A character file holds only the personality and its knowledge. An Eliza archive holds these too.")
	}
	printed := document.Printer{Indent: "  "}.PrintBuilt(out)
	return []*document.Doc{document.Written("", append(printed, '\n'))}, nil
}

func hints(src *format.Source) scan.Hints { return scan.Hints{Unset: elizachar.Unset(src.Root())} }

func rename(src *format.Source, _ *agent.Agent, name string) []document.Patch {
	return []document.Patch{document.Set(src.Root(), "name", document.Quote(name))}
}

func freshID(src *format.Source) []document.Patch {
	return []document.Patch{document.Set(src.Root(), "id", document.Quote(uuid.NewString()))}
}
