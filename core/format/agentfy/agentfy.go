// Package agentfy is the .agent/ package, which Agentfy imports and a
// standalone runtime runs. Agentfy's importer is closed, so the rules here are
// its published ones.
package agentfy

import (
	"bytes"
	"slices"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/format/internal/skill"
	"github.com/unbale/unbale/core/format/internal/workspace"
)

const folder = ".agent"

// Format is the Agentfy package.
var Format = &format.Format{
	Info: format.Info{
		ID: "agentfy", Name: "Agentfy package", Platform: "Agentfy", Extension: ".agent.zip",
		Description: "A zipped .agent/ folder of Markdown, skills and sessions, for Agentfy and its runtime.",
		Steps: []string{
			"Upload the zip in Agentfy, or unpack it and run agentfy import ./.agent --team with your team's id.",
		},
	},
	Sniff: sniff, Read: read, Check: check, Write: write, Folder: folder,
	Leftovers: leftovers, Hints: workspace.Hints, Rename: workspace.Rename, FreshIDs: workspace.FreshIDs,
	Logins: workspace.BrowserLogins, Sweep: workspace.Sweep, Merge: merge, SizeWarning: sizeWarning,
}

func sniff(src *format.Source) bool {
	f := workspace.Of(src)
	return src.Upload.Root == folder || f.File(workspace.Config).Exists() ||
		(f.Has(workspace.Sessions) || f.File(workspace.Access).Exists()) && !f.File(workspace.Identity).Exists()
}

var leftovers = slices.Concat(
	workspace.Leftovers,
	agent.Leftovers(&agent.Loss{Kind: "settings", Reason: "The runtime's settings mean nothing to the target."}, workspace.Config+":"),
	agent.Leftovers(&agent.Loss{Kind: "guardrails", Reason: "Only the .agent runtime checks tool calls against these rules."}, "rules/**:"),
)

func read(src *format.Source) (*agent.Bundle, error) {
	f := workspace.Of(src)
	bundle, a := f.Read("package")
	a.Instructions = f.Instructions(workspace.Soul, workspace.Agents)
	a.Tools = workspace.Servers(f.File(workspace.Config).Get("mcps"))
	if keepsForAdmins(f, a) {
		a.Warnings = append(a.Warnings, "The .agent runtime shows passages marked admin-only, and skills with audience: admin, only to admins. Elsewhere they reach everyone.")
	}
	return bundle, nil
}

func keepsForAdmins(f workspace.Folder, a *agent.Agent) bool {
	return slices.ContainsFunc([]string{workspace.Soul, workspace.Agents, workspace.User, workspace.Memory}, func(name string) bool {
		return bytes.Contains(f.File(name).Bytes(), []byte("/admin-only"))
	}) || slices.ContainsFunc(a.Skills, func(s agent.Skill) bool {
		main := s.Main().PeekBytes()
		return bytes.Contains(main, []byte("audience")) && skill.Parse(main).ForAdmins
	})
}

func write(c *agent.Conversion) ([]*document.Doc, error) {
	w := workspace.NewWriter(c, workspace.DotAgent)
	const inSoul = "As a section of SOUL.md, so it is always in context."
	soul := agent.Paragraphs(slices.Concat(
		[]string{c.TakeInstructions(workspace.Soul)}, w.Sections(inSoul, agent.Rules),
		[]string{c.TakePersona(workspace.Soul)}, w.Sections(inSoul, agent.Self))...)
	// The runtime has no field for a name, and does not read IDENTITY.md.
	if name := c.TakeName(); !c.Name.IsBlank() && !strings.Contains(soul, name) || soul == "" {
		soul = agent.Paragraphs("# "+name, soul)
	}
	w.Text(workspace.Soul, soul)
	if !c.Name.IsBlank() || !c.Description.IsBlank() {
		w.Text(workspace.Identity, workspace.IdentityText(c.TakeName(), c.Take(c.Description)))
	}
	w.Text(workspace.User, agent.Paragraphs(w.Sections("In USER.md, so it is always in context.", agent.User)...))
	w.Text(workspace.Memory, agent.Paragraphs(w.Sections("In MEMORY.md, so it is always in context.", agent.InContext)...))
	w.WriteNotes()
	w.WriteDocuments()
	w.WriteSkills()
	w.WriteSessions("As events in data/sessions/.")
	w.WriteSecretNames()
	minutes := w.WriteSchedules("As jobs in data/cron.json, which the runtime reads; Agentfy's own import does not list that file.")
	servers := w.TakeServers("As mcps in agent.config.json.")
	w.JSON(workspace.Config, document.Make(func(out *document.Builder) {
		// Without these, the runtime's first start replaces the persona with its template.
		out.Literal(`"managedFiles":[],"syncSkills":false`)
		out.Key("memory").Object(func() { out.Key("limits").Object(func() { writeLimits(w, out) }) })
		if minutes > 0 {
			out.Key("heartbeat").Object(func() { out.Key("intervalMin").Int(minutes) })
		}
		if servers != nil {
			out.Key("mcps").Raw(servers)
		}
	}))
	c.Report.Warn("%s", unverified)
	return w.Docs(), nil
}
