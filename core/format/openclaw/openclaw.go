// Package openclaw is an OpenClaw workspace. Chats, jobs and settings live
// outside a workspace, so Unbale stores those as the .agent runtime does.
package openclaw

import (
	"slices"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/format/internal/workspace"
	"github.com/unbale/unbale/core/limit"
)

// Format is the OpenClaw workspace.
var Format = &format.Format{
	Info: format.Info{
		ID: "openclaw", Name: "OpenClaw workspace", Platform: "OpenClaw", Extension: ".openclaw.zip",
		Description: "A zipped workspace of Markdown and skills, to unpack as ~/.openclaw/workspace.",
		Steps: []string{
			"Unpack the zip, and move its workspace folder to ~/.openclaw/workspace after saving the one that is there.",
			"Run openclaw doctor --fix, and set the model and channels in openclaw.json.",
		},
	},
	Sniff: sniff, Read: read, Check: check, Write: write, Folder: "workspace",
	Leftovers: leftovers, Hints: workspace.Hints, Rename: workspace.Rename, FreshIDs: workspace.FreshIDs,
	Logins: workspace.BrowserLogins, Sweep: workspace.Sweep,
}

const (
	toolNotes = "TOOLS.md"
	servers   = "data/mcps.json"
)

// A workspace has no manifest, so it is any package that is not something else.
func sniff(src *format.Source) bool { return !src.Root().Exists() }

var leftovers = slices.Concat(
	workspace.Leftovers,
	agent.Leftovers(&agent.Loss{Kind: "start-up files", Reason: "Only OpenClaw runs these."}, "BOOTSTRAP.md:", "BOOT.md:", "DREAMS.md:"),
)

func read(src *format.Source) (*agent.Bundle, error) {
	f := workspace.Of(src)
	bundle, a := f.Read("workspace")
	a.Instructions = f.Instructions(workspace.Agents, toolNotes)
	for _, soul := range f.Instructions(workspace.Soul) {
		a.Persona.Bio = slices.Insert(a.Persona.Bio, 0, soul.Text)
	}
	a.Tools = workspace.Servers(f.File(servers))
	// What is a skill alone is best known by the skill's name.
	if len(a.Skills) == 1 && len(a.Skills[0].Files) == len(src.Docs) {
		a.Name, a.Description, bundle.Layout = a.Skills[0].Name, a.Skills[0].Description, "skill"
	}
	return bundle, nil
}

// OpenClaw cuts what it puts in the prompt at these lengths.
const (
	longestFile  = 20_000
	longestUser  = 4_000
	longestInAll = 60_000
)

func check(src *format.Source, v *format.Verdict) {
	f := workspace.Of(src)
	v.Creates = map[string]int{"agents": 1}
	f.CheckNames(v, workspace.Agents, workspace.Soul, workspace.Identity, workspace.User, workspace.Memory, workspace.Heartbeat, toolNotes)
	f.CheckSkills(v, workspace.OpenClaw)
	f.CountMemories(v)
	total := 0
	for _, name := range []string{workspace.Agents, workspace.Soul, workspace.Identity, workspace.User, "BOOTSTRAP.md", workspace.Memory} {
		length, longest := document.UTF16Length(f.File(name).Text()), longestFile
		if name == workspace.User {
			longest = longestUser
		}
		if total += min(length, longest); length > longest {
			v.Warn("%s has %s characters, and OpenClaw shows the model only %s.", name, limit.Count(length), limit.Count(longest))
		}
	}
	if total > longestInAll {
		v.Warn("The files that OpenClaw always loads have %s characters, and it shows the model only %s.", limit.Count(total), limit.Count(longestInAll))
	}
}
