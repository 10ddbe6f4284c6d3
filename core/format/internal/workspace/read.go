package workspace

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format/internal/skill"
)

// Read reads all that the two formats share. Each adds its own instructions.
func (f Folder) Read(layout string) (*agent.Bundle, *agent.Agent) {
	a := &agent.Agent{}
	readIdentity(f.File(Identity), a)
	people := f.readSessions(a)
	f.readMemories(a, people)
	f.readSkills(a)
	f.readSchedules(a)
	for _, folder := range []string{documents, "docs/"} {
		for name, file := range f.Under(folder) {
			a.Documents = append(a.Documents, agent.Document{Source: file, Name: agent.Made(name), Content: whole(file)})
		}
	}
	records := map[string]int{"files": len(f.docs), "skills": len(a.Skills), "sessions": len(a.Conversations)}
	for _, session := range f.Under(Sessions) {
		records["events"] += session.Len()
	}
	return &agent.Bundle{Layout: layout, Agents: []*agent.Agent{a}, Records: records}, a
}

// Instructions returns those of the named files that say anything.
func (f Folder) Instructions(names ...string) (instructions []agent.Instruction) {
	for _, name := range names {
		if file := f.File(name); file.IsText() && !agent.TextOf(file).IsBlank() {
			instructions = append(instructions, agent.Instruction{Source: file, Title: name, Text: agent.TextOf(file)})
		}
	}
	return instructions
}

func (f Folder) readMemories(a *agent.Agent, people map[string]int32) {
	add := func(file document.Value, label string, place agent.Place) *agent.Memory {
		if !file.IsText() || agent.TextOf(file).IsBlank() {
			return &agent.Memory{}
		}
		a.Memories = append(a.Memories, agent.Memory{Source: file, Label: agent.Made(label), Text: agent.TextOf(file), Place: place})
		return &a.Memories[len(a.Memories)-1]
	}
	add(f.File(User), "user", agent.User)
	add(f.File(Memory), "memory", agent.InContext)
	// One person's context is loaded only when they talk, so it must not become everyone's.
	for name, file := range f.Under(users) {
		if m := add(file, "user "+stem(name), agent.Recalled); people[stem(name)] > 0 {
			m.About = people[stem(name)]
		}
	}
	for name, file := range f.Under(Notes) {
		if hasExtension(name, ".md") {
			base := path.Base(name)
			add(file, stem(name), agent.Recalled).Time = agent.ParseTime(base[:min(len(base), len("2006-01-02"))])
		}
	}
}

// SkillFolders returns the SKILL.md of each skill by its folder. The search
// stops below a folder that has one.
func (f Folder) SkillFolders() (folders map[string]document.Value, owner func(name string) string) {
	folders = map[string]document.Value{}
	for name, file := range f.Under(Skills) {
		if strings.EqualFold(path.Base(name), agent.SkillFile) && path.Dir(name) != "." && file.IsText() {
			folders[path.Dir(name)] = file
		}
	}
	owner = func(name string) (outermost string) {
		for at := path.Dir(name); at != "."; at = path.Dir(at) {
			if folders[at].Exists() {
				outermost = at
			}
		}
		return outermost
	}
	for folder := range folders {
		if owner(folder) != "" {
			delete(folders, folder)
		}
	}
	return folders, owner
}

func (f Folder) readSkills(a *agent.Agent) {
	folders, owner := f.SkillFolders()
	positions := map[string]int{}
	for name, file := range f.Under(Skills) {
		folder := owner(name)
		if folder == "" {
			continue
		}
		if _, known := positions[folder]; !known {
			main := folders[folder]
			frontmatter := skill.Parse(main.Bytes())
			positions[folder] = len(a.Skills)
			a.Skills = append(a.Skills, agent.Skill{
				Source: main, Name: agent.Made(cmp.Or(frontmatter.Name, path.Base(folder))), Description: agent.Made(frontmatter.Description),
			})
			a.Credentials = append(a.Credentials, frontmatter.Needs...)
		}
		s := &a.Skills[positions[folder]]
		s.Files = append(s.Files, agent.File{Path: name[len(folder)+1:], Content: whole(file)})
	}
}

// heartbeatName names the schedule that HEARTBEAT.md is.
const heartbeatName = "Heartbeat"

// hasTasks tells a checklist from the templates: headings, comments and empty
// items mean nothing to do.
func hasTasks(heartbeat string) bool {
	for heartbeat != "" {
		visible, comment, _ := strings.Cut(heartbeat, "<!--")
		for line := range strings.Lines(visible) {
			line = strings.TrimSpace(line)
			isHeading := strings.HasPrefix(line, "#") && strings.IndexAny(strings.TrimLeft(line, "#")+" ", " \t") == 0
			if !isHeading && strings.Trim(line, "-*+[xX] ") != "" && !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "Add periodic tasks here.") {
				return true
			}
		}
		_, heartbeat, _ = strings.Cut(comment, "-->")
	}
	return false
}

func (f Folder) readSchedules(a *agent.Agent) {
	const usualMinutes, minute = 30, 60_000
	if file := f.File(Heartbeat); hasTasks(file.Text()) && file.IsText() {
		minutes, _ := f.File(Config).Get("heartbeat").Get("intervalMin").Int()
		a.Schedules = append(a.Schedules, agent.Schedule{
			Source: file, Name: agent.Made(heartbeatName), Prompt: agent.TextOf(file), Every: int64(cmp.Or(max(minutes, 0), usualMinutes)) * minute,
		})
	} else if file.Exists() {
		a.Asides = append(a.Asides, agent.Aside{Source: file, Name: agent.Made(Heartbeat), Why: unfilled})
	}
	for job := range f.File(Cron).Objects() {
		s := agent.Schedule{
			Source: job, Name: agent.TextOf(job.Get("name")), Prompt: agent.TextOf(job.Get("message")), TimeZone: agent.TextOf(job.Get("tz")),
			At: agent.TimeOf(job.Get("runAt")), Disabled: job.Get("enabled").Exists() && !job.Get("enabled").Bool(),
		}
		if s.At == 0 {
			s.Cron = agent.TextOf(job.Get("schedule"))
		}
		a.Schedules = append(a.Schedules, s)
	}
}

// Servers reads a list of MCP servers.
func Servers(list document.Value) (tools []agent.Tool) {
	for server := range list.Objects() {
		tools = append(tools, agent.Tool{
			Source: server, Type: agent.MCPServer, Name: agent.TextOf(server.Get("name")),
			Transport: agent.TextOf(server.Get("transport")), URL: agent.TextOf(server.Get("url")),
			Command: slices.Concat(agent.TextsOf(server.Get("command")), agent.TextsOf(server.Get("args"))),
		})
	}
	return tools
}
