package workspace

import (
	"cmp"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
)

// identityField finds a line such as "- **Name:** Marlin", and returns its value.
func identityField(text, label string) (line, value string) {
	for line := range strings.Lines(text) {
		name, value, found := strings.Cut(line, ":")
		if found && strings.EqualFold(strings.Trim(name, "-*_ \t"), label) {
			value = strings.TrimSpace(strings.TrimLeft(value, "*_"))
			if strings.HasPrefix(value, "_(") || strings.HasPrefix(value, "*(") {
				value = "" // the template's hint
			}
			return line, value
		}
	}
	return "", ""
}

var unfilled = &agent.Loss{Kind: "templates", Reason: "Nobody filled these files in."}

// readIdentity reads the name, which only IDENTITY.md has a place for.
func readIdentity(file document.Value, a *agent.Agent) {
	text := file.Text()
	nameLine, name := identityField(text, "Name")
	descriptionLine, description := identityField(text, "Description")
	a.Name, a.Description = agent.Made(name), agent.Made(description)
	rest := text
	for _, known := range []string{identityHeading, nameLine, descriptionLine} {
		rest = strings.Replace(rest, known, "", 1)
	}
	switch {
	case !file.IsText():
	case strings.TrimSpace(rest) == "":
		a.Name = agent.Made(name, file)
	case name == "" && nameLine != "":
		a.Asides = append(a.Asides, agent.Aside{Source: file, Name: agent.Made(Identity), Why: unfilled})
	default:
		a.Persona.Bio = append(a.Persona.Bio, agent.TextOf(file))
		_, creature := identityField(text, "Creature")
		_, vibe := identityField(text, "Vibe")
		a.Persona.Gist = agent.Made(cmp.Or(creature, vibe, name))
	}
}

const identityHeading = "# IDENTITY.md"

func identityLine(label, value string) string { return "- **" + label + ":** " + value + "\n" }

// IdentityText returns an IDENTITY.md.
func IdentityText(name, description string) string {
	text := identityHeading + "\n\n" + identityLine("Name", name)
	if description != "" {
		text += identityLine("Description", agent.OneLine(description))
	}
	return text
}

// Rename sets the name in IDENTITY.md, adding the file if need be.
func Rename(src *format.Source, _ *agent.Agent, name string) []document.Patch {
	file := Of(src).File(Identity)
	if !file.IsText() {
		return []document.Patch{document.Delete(file), document.Create(document.File(Identity, []byte(IdentityText(name, ""))))}
	}
	text := file.Text()
	if line, _ := identityField(text, "Name"); line != "" {
		return []document.Patch{document.ReplaceText(file, strings.Replace(text, line, identityLine("Name", name), 1))}
	}
	return []document.Patch{document.ReplaceText(file, agent.Paragraphs(text, identityLine("Name", name)))}
}
