package character

import (
	"slices"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/format/internal/elizachar"
)

// Personality is the body of PUT /api/character. It is only ever written.
var Personality = &format.Format{Info: Format.Info, Write: writePersonality}

func writePersonality(c *agent.Conversion) ([]*document.Doc, error) {
	const reason = "Eliza's character API changes only the personality."
	for i := range c.Memories {
		if c.Memories[i].Place == agent.Recalled {
			c.Drop(agent.Memories, i, reason)
		}
	}
	for _, kind := range []agent.Kind{agent.Conversations, agent.Messages, agent.ToolCalls, agent.Summaries, agent.People,
		agent.Documents, agent.Skills, agent.Tools, agent.Schedules, agent.Logs} {
		c.DropAll(kind, reason)
	}
	c.WarnOfMissingTools(func(*agent.Tool) bool { return true })
	f := Read(document.Nested(document.Make(func(out *document.Builder) { elizachar.WritePersonality(c, out) })).Get)
	for _, traits := range []*[]string{&f.Adjectives, &f.Topics} {
		*traits = slices.DeleteFunc(*traits, func(trait string) bool {
			tooLong := len(Fields{Name: f.Name, Topics: []string{trait}}.Review().Problems) > 0
			if tooLong {
				f.Bio = append(f.Bio, trait)
				c.Change("persona", 1, "An adjective or topic of more than 100 characters moved to the bio.")
			}
			return tooLong
		})
	}
	for i := range f.MessageExamples {
		lines := &f.MessageExamples[i].Examples
		*lines = slices.DeleteFunc(*lines, func(line Line) bool { return line.Content.Text == "" })
	}
	f.MessageExamples = slices.DeleteFunc(f.MessageExamples, func(e Example) bool { return len(e.Examples) == 0 })
	// Every other field is sent even when empty, or the old one would stay.
	body := document.Nested(f.JSON())
	return document.Apply([]*document.Doc{body.Doc()}, []document.Patch{document.Delete(body.Get("username"))}), nil
}
