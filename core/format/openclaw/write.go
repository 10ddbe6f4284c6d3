package openclaw

import (
	"slices"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format/internal/workspace"
)

// A prompt is the files that OpenClaw loads by itself, being filled within its limits.
type prompt struct {
	*workspace.Writer
	texts map[string]string
	// lengths are those of texts, in UTF-16 units.
	lengths map[string]int
	// spilt is what fitted nowhere, by the file that it belongs in.
	spilt map[string][]string
}

var loaded = []string{workspace.Agents, workspace.Soul, workspace.Identity, workspace.User, workspace.Memory}

func write(c *agent.Conversion) ([]*document.Doc, error) {
	w := workspace.NewWriter(c, workspace.OpenClaw)
	p := &prompt{Writer: w, texts: map[string]string{}, lengths: map[string]int{}, spilt: map[string][]string{}}
	// MEMORY.md is not loaded in group chats, so what binds the agent stays out of it.
	p.place([]string{workspace.IdentityText(c.TakeName(), c.Take(c.Description))}, workspace.Identity)
	rules := slices.Concat([]string{c.TakeInstructions(workspace.Agents)}, w.Sections("In AGENTS.md, which binds the agent in every session.", agent.Rules))
	persona := slices.Concat([]string{c.TakePersona(workspace.Soul)}, w.Sections("In SOUL.md, which is loaded in every session.", agent.Self))
	p.place(rules, workspace.Agents, workspace.Soul, workspace.Identity)
	p.place(persona, workspace.Soul, workspace.Identity, workspace.Agents)
	p.place(w.Sections("In USER.md.", agent.User), workspace.User, workspace.Memory)
	p.place(w.Sections("In MEMORY.md, which OpenClaw loads in private sessions but not in group chats.", agent.InContext), workspace.Memory)
	p.write()

	w.WriteNotes()
	w.WriteDocuments()
	w.WriteSkills()
	w.WriteSessions("As files in data/sessions/, which the agent can read; OpenClaw's own history lives outside a workspace.")
	w.WriteSecretNames()
	if w.WriteSchedules("Listed in data/cron.json. OpenClaw keeps its jobs outside the workspace, so add them there.") > 0 {
		c.Report.Warn("Current versions of OpenClaw read HEARTBEAT.md only after openclaw doctor --fix.")
	}
	if list := w.TakeServers("Listed in data/mcps.json. OpenClaw keeps its settings outside the workspace, so add them there."); list != nil {
		w.JSON(servers, list)
	}
	return w.Docs(), nil
}

func (p *prompt) room(file string) int {
	const pointer = 200 // for the line that says where the rest went
	own, all := longestFile, longestInAll-len(loaded)*pointer
	if file == workspace.User {
		own = longestUser
	}
	for _, length := range p.lengths {
		all -= length
	}
	return min(own-pointer-p.lengths[file], all) - len("\n\n")
}

// place puts sections in order into the first of files, going on to the next
// when one is full. Only a section that is longer than a whole file is cut.
func (p *prompt) place(sections []string, files ...string) {
	home := files[0]
	for _, section := range sections {
		for strings.TrimSpace(section) != "" {
			if len(files) == 0 {
				p.spilt[home] = append(p.spilt[home], section)
				break
			}
			head, rest := agent.Cut(section, max(p.room(files[0]), 0))
			if rest != "" && document.UTF16Length(section) < longestFile/2 {
				head, rest = "", section
			}
			if head != "" {
				p.texts[files[0]] = agent.Paragraphs(p.texts[files[0]], head)
				p.lengths[files[0]] += document.UTF16Length(head) + len("\n\n")
			}
			if head != "" && files[0] != home {
				p.Change("long text", 1, "Past what OpenClaw loads of one file, text continues in another that it loads.").Name(home + " → " + files[0])
			}
			if section = rest; rest != "" {
				files = files[1:]
			}
		}
	}
}

func (p *prompt) write() {
	p.texts[workspace.Identity] = workspace.KeepingName(p.texts[workspace.Identity], p.TakeName())
	for _, file := range loaded {
		text := p.texts[file]
		if spilt := p.spilt[file]; spilt != nil {
			note := workspace.Notes + "more-of-" + file
			p.Text(note, agent.Paragraphs(spilt...))
			text = agent.Paragraphs(text, "This file continues in `"+note+"`. Read that at the start of every session.\n")
			p.Change("long text", 1, "Past all that OpenClaw loads, text continues in a note, which the file tells the agent to read.").Name(file + " → " + note)
		}
		p.Text(file, text)
	}
}
