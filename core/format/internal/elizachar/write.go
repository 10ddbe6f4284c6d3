package elizachar

import (
	"cmp"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
)

// Eliza's character API refuses more, in UTF-16 units.
const (
	LongestSystem = 10_000
	LongestName   = 100
)

// Eliza shows the model a sample of this many items of the bio.
const sampledBio = 10

// Eliza reads the file that a knowledge string names, if one exists. With a
// heading first, a stranger's text can never be such a name.
const (
	memoryHeading   = "# Memory"
	documentHeading = "# Document"
	skillHeading    = "# Skill"
)

// Write writes a character's members. Knowledge has one form in an archive and
// another in a character file, so the caller writes each heading and text as one string.
func Write(c *agent.Conversion, out *document.Builder, writeKnowledge func(heading string, text agent.Text)) (name string) {
	name = WritePersonality(c, out)
	out.Key("knowledge").Array(func() { takeKnowledge(c, writeKnowledge) })
	writeTools(c, out)
	writeSettings(c, out)
	return name
}

// WritePersonality writes the members that are always in the model's context.
func WritePersonality(c *agent.Conversion, out *document.Builder) (name string) {
	name = takeName(c)
	system, bio := takeContext(c)
	out.Key("name").String(name)
	if system != "" {
		out.Key("system").String(system)
	}
	out.Key("bio").Strings(bio...)
	writePersona(c, out)
	return name
}

func takeName(c *agent.Conversion) string {
	name := c.TakeName()
	if head, rest := agent.Cut(name, LongestName); rest != "" {
		c.Change("name", 1, "Eliza allows 100 characters; the whole name is in settings.fullName.")
		return strings.TrimSpace(head)
	}
	return name
}

// takeContext lays out all that was always in the model's context. Sections
// move to the bio whole and in order, so the most binding ones stay in system.
func takeContext(c *agent.Conversion) (system string, bio []string) {
	system, overflow := agent.Cut(c.TakeInstructions("the system prompt"), LongestSystem)
	if overflow != "" {
		c.Change(agent.Instructions, 1, "Past Eliza's 10,000 characters, the system prompt continues in the bio, which the model also sees.")
	}
	continued := []string{overflow}
	for _, m := range c.MemoriesIn(agent.Rules, agent.User, agent.InContext) {
		section := c.TakeSection(m)
		if overflow == "" && (section == "" || document.UTF16Length(agent.Paragraphs(system, section)) <= LongestSystem) {
			if section != "" {
				system = agent.Paragraphs(system, section)
			}
			c.Keep(agent.Memories, 1, "As a section of the system prompt, so it is always in context.").Name(m.Label.Peek())
		} else {
			overflow, continued = section, append(continued, section)
			c.Change(agent.Memories, 1, "Past Eliza's 10,000 characters of system prompt, so it is in the bio, which is also always in context.").Name(m.Label.Peek())
		}
	}

	bio = c.TakeAll(c.Persona.Bio)
	own := len(bio)
	for _, m := range c.MemoriesIn(agent.Self) {
		bio = append(bio, c.TakeSection(m))
		c.Keep(agent.Memories, 1, "In the bio, so it is always in context.").Name(m.Label.Peek())
	}
	// Eliza shuffles the items, so what must stay in order is a single one.
	if rest := agent.Paragraphs(continued...); rest != "" {
		bio = append(bio, rest)
	}
	if len(bio) > sampledBio && (len(bio) > own || !c.UsesPlaceholders) {
		bio = append(bio[:sampledBio-1], agent.Paragraphs(bio[sampledBio-1:]...))
	}
	return system, bio
}

func writePersona(c *agent.Conversion, out *document.Builder) {
	p := &c.Persona
	if !p.IsEmpty() {
		c.Keep("persona", 1, "In the character's own fields.")
	}
	list := func(name string, texts []agent.Text) { out.Key(name).Strings(c.TakeAll(texts)...) }
	list("adjectives", p.Adjectives)
	list("topics", p.Topics)
	out.Key("style").Object(func() {
		list("all", p.Style)
		list("chat", p.ChatStyle)
		list("post", p.PostStyle)
	})
	list("postExamples", p.Posts)
	name := c.Name.Peek()
	out.Key("messageExamples").Array(func() {
		for _, example := range p.Examples {
			out.Object(func() {
				out.Key("examples").Array(func() {
					for _, line := range example {
						writeLine(c, out, line, name)
					}
				})
			})
		}
	})
}

func writeLine(c *agent.Conversion, out *document.Builder, line agent.Line, agentName string) {
	out.Object(func() {
		out.Key("name").String(Speaker(c.Take(line.Speaker), agentName))
		out.Key("content").Object(func() {
			c.Put(out.Key("text"), line.Text)
			if len(line.Actions) > 0 {
				out.Key("actions").Strings(c.TakeAll(line.Actions)...)
			}
		})
	})
}

// Speaker spells an example's speaker as the current schema does.
func Speaker(speaker, agentName string) string {
	switch number, numbered := strings.CutPrefix(speaker, "{{name"); {
	case speaker == "":
		return "{{user1}}"
	case speaker == agentName || speaker == "{{name}}":
		return "{{agentName}}"
	case numbered:
		return "{{user" + number
	}
	return speaker
}

func takeKnowledge(c *agent.Conversion, write func(heading string, text agent.Text)) {
	entry := func(heading, title string, text agent.Text) { write(heading+": "+agent.OneLine(title)+"\n\n", text) }
	const embedded = "As knowledge, which Eliza embeds when the agent starts."

	for _, m := range c.MemoriesIn(agent.Recalled) {
		entry(memoryHeading, cmp.Or(c.TakeLabel(m), "note"), c.TakeParagraphs(m.Description, m.Text))
		c.Keep(agent.Memories, 1, embedded)
	}
	for i, d := range c.Documents {
		if d.Content.IsBinary() {
			c.Drop(agent.Documents, i, "Eliza's knowledge holds only text.")
			continue
		}
		name := cmp.Or(c.Take(d.Name), "untitled")
		entry(documentHeading, name, d.Content)
		c.Keep(agent.Documents, 1, embedded).Name(name)
	}
	for i := range c.Skills {
		c.TakeSkillAsText(&c.Skills[i], func(title string, text agent.Text) { entry(skillHeading, title, text) })
		c.Change(agent.Skills, 1, "As knowledge: the agent can look a skill up, but Eliza will not run its scripts.").Name(c.Skills[i].Name.Peek())
	}
}

func writeTools(c *agent.Conversion, out *document.Builder) {
	missing := func(tool *agent.Tool) bool { return tool.Type != agent.Plugin }
	out.Key("plugins").Array(func() {
		for i := range c.Tools {
			if tool := &c.Tools[i]; missing(tool) {
				c.Drop(agent.Tools, i, "Eliza gets its abilities from plugins, and cannot run these.")
			} else {
				c.Put(out, tool.Name)
				c.Keep(agent.Tools, 1, "Plugins are names; the destination installs them.").Name(tool.Name.Peek())
			}
		}
	})
	c.WarnOfMissingTools(missing)
}

// writeSettings keeps what Eliza has no field for under names that it ignores.
// Credentials are a list, since an empty value in settings.secrets would
// override the real one in the environment.
func writeSettings(c *agent.Conversion, out *document.Builder) {
	note := func(name string, text agent.Text) {
		if !text.IsBlank() {
			c.Put(out.Key(name), text)
			c.Change(name, 1, "Noted in settings."+name+", which Eliza stores but does not act on.")
		}
	}
	_, cutOff := agent.Cut(c.TakeName(), LongestName)
	if cutOff == "" && c.Description.IsBlank() && c.Model.Name.IsBlank() && len(c.Needs) == 0 {
		return
	}
	out.Key("settings").Object(func() {
		if cutOff != "" {
			out.Key("fullName").String(c.TakeName())
		}
		note("description", c.Description)
		note("model", c.Model.Name)
		if len(c.Needs) > 0 {
			out.Key("requiredSecrets").Strings(c.Needs...)
		}
	})
}
