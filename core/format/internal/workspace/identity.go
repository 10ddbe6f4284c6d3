package workspace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
)

// identityField finds a line such as "- **Name:** Marlin", and returns its place
// and its value. As in OpenClaw, the last one that is filled in counts.
func identityField(text, label string) (start, end int, value string) {
	const marks, longest = "*_` \t\r\n", 1 << 20 // fifty times what OpenClaw shows of the file
	at := 0
	for line := range strings.Lines(text) {
		if at += len(line); at > longest {
			break
		}
		name, stated, found := strings.Cut(line, ":")
		if !found || !strings.EqualFold(strings.Trim(name, "-"+marks), label) {
			continue
		}
		bare := strings.Trim(stated, marks)
		isHint := strings.Contains(stated, "_"+bare+"_") || strings.Contains(stated, "*"+bare+"*")
		if isHint && strings.HasPrefix(bare, "(") || slices.Contains(placeholders, strings.ToLower(strings.Trim(bare, "()"))) {
			bare = ""
		}
		if bare != "" || end == 0 {
			start, end, value = at-len(line), at, bare
		}
	}
	return start, end, value
}

var placeholders = []string{"not set yet", "pick something you like"}

var unfilled = &agent.Loss{Kind: "templates", Reason: "Nobody filled these files in."}

// readIdentity reads the name, which only IDENTITY.md has a place for.
func readIdentity(file document.Value, a *agent.Agent) {
	text := file.Text()
	start, end, name := identityField(text, "Name")
	nameLine := text[start:end]
	start, end, description := identityField(text, "Description")
	descriptionLine := text[start:end]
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
		_, _, creature := identityField(text, "Creature")
		_, _, vibe := identityField(text, "Vibe")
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

// KeepingName returns an IDENTITY.md that begins with [IdentityText]. If a later
// line would pass for the name, the name is given again.
func KeepingName(text, name string) string {
	if start, _, _ := identityField(text, "Name"); start > len(identityHeading+"\n\n") {
		return agent.Paragraphs(text, identityLine("Name", name))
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
	if start, end, _ := identityField(text, "Name"); end > 0 {
		return []document.Patch{document.ReplaceText(file, text[:start]+identityLine("Name", name)+text[end:])}
	}
	return []document.Patch{document.ReplaceText(file, agent.Paragraphs(text, identityLine("Name", name)))}
}
