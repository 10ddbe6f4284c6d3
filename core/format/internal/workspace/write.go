package workspace

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format/internal/skill"
	"github.com/unbale/unbale/core/pack"
	"github.com/unbale/unbale/core/report"
)

// A Writer builds a package's files.
type Writer struct {
	*agent.Conversion
	runtime Runtime
	// outcome is what becomes of the data folder.
	outcome report.Outcome

	docs  []*document.Doc
	paths agent.Names
	// folders maps each folder that was asked for to the one that it got.
	folders map[string]string
}

// NewWriter starts a package for a runtime.
func NewWriter(c *agent.Conversion, runtime Runtime) *Writer {
	c.KeepsFiles = true
	w := &Writer{Conversion: c, runtime: runtime, outcome: report.Kept}
	if runtime == OpenClaw { // it stores the data folder, but does not read it
		w.outcome = report.Changed
	}
	return w
}

// Docs returns the files written.
func (w *Writer) Docs() []*document.Doc {
	w.DropAll(agent.Logs, "A package has no place for logs.")
	return w.docs
}

// Text adds a text file, unless it would be blank.
func (w *Writer) Text(name, text string) {
	if strings.TrimSpace(text) != "" {
		w.docs = append(w.docs, document.File(w.paths.Claim(stem(name), path.Ext(name)), []byte(text)))
	}
}

// Written returns the files so far.
func (w *Writer) Written() Folder { return Folder{w.docs} }

// JSON adds a JSON file, laid out as the runtime does.
func (w *Writer) JSON(name string, compact []byte) {
	w.docs = append(w.docs, document.Written(name, document.Indented(compact)))
}

// Sections returns the memories of some places, each under its heading.
func (w *Writer) Sections(reason string, places ...agent.Place) (sections []string) {
	for _, m := range w.MemoriesIn(places...) {
		sections = append(sections, w.TakeSection(m))
		w.Keep(agent.Memories, 1, reason).Name(m.Label.Peek())
	}
	return sections
}

// WriteNotes files what is recalled on demand by its date, or else by its label.
func (w *Writer) WriteNotes() {
	var names []string
	notes := map[string][]*agent.Memory{}
	for _, m := range w.MemoriesIn(agent.Recalled) {
		name := w.noteName(m)
		if notes[name] == nil {
			names = append(names, name)
		}
		notes[name] = append(notes[name], m)
		w.Keep(agent.Memories, 1, "In the notes under memory/, which the agent searches.")
	}
	for _, name := range names {
		w.writeNote(Notes+name+".md", notes[name])
	}
}

// writeNote takes text only now, and copies no note that stays as it is: notes can be most of an agent.
func (w *Writer) writeNote(name string, memories []*agent.Memory) {
	if m := memories[0]; len(memories) == 1 && m.Source.Kind() == document.Text && !m.Text.IsBlank() {
		w.TakeLabel(m)
		note := w.TakeFile(w.paths.Claim(stem(name), ".md"), m.Text)
		note.Executable, w.docs = false, append(w.docs, note)
		return
	}
	sections := make([]string, len(memories))
	for i, m := range memories {
		sections[i] = w.TakeSection(m)
	}
	w.Text(name, agent.Paragraphs(sections...))
}

func (w *Writer) noteName(m *agent.Memory) string {
	switch {
	case m.Source.Kind() != document.Text && m.Time == 0:
		return "undated"
	case m.Source.Kind() != document.Text:
		return m.Time.Date()
	}
	name := w.safePath(w.Take(m.Label))
	if w.runtime == OpenClaw || !strings.Contains(name, "/") {
		return name
	}
	flat := pack.SafeName(strings.ReplaceAll(name, "/", "-"), "note")
	w.Change("file names", 1, "The runtime searches no folder below memory/, so a note was moved up.").Name(name + " → " + flat)
	return flat
}

// safePath keeps an untrusted path's folders, but none that could lead outside.
func (w *Writer) safePath(untrusted string) string {
	const deepest = 16
	var segments []string
	for _, segment := range strings.FieldsFunc(untrusted, func(r rune) bool { return r == '/' || r == '\\' }) {
		if segment != "." && segment != ".." && len(segments) < deepest {
			segments = append(segments, pack.SafeName(segment, "_"))
		}
	}
	safe := cmp.Or(strings.Join(segments, "/"), "untitled")
	if safe != untrusted && untrusted != "" {
		w.Change("file names", 1, renamedFile).Name(untrusted + " → " + safe)
	}
	return safe
}

const renamedFile = "A name that some system refuses, that leads outside the folder, or that another file has in some letter case, was changed."

// file adds a file below a folder, under a path that the source chose.
func (w *Writer) file(folder, untrusted string, content agent.Text) *document.Doc {
	// A name that is taken by a file cannot be a folder, nor the reverse.
	name := strings.TrimSuffix(folder, "/")
	segments := strings.Split(w.safePath(untrusted), "/")
	for _, segment := range segments[:len(segments)-1] {
		name = w.folder(name + "/" + segment)
	}
	wanted := name + "/" + segments[len(segments)-1]
	name = w.paths.Claim(stem(wanted), path.Ext(wanted))
	if name != wanted {
		w.Change("file names", 1, renamedFile).Name(untrusted + " → " + path.Base(name))
	}
	doc := w.TakeFile(name, content)
	w.docs = append(w.docs, doc)
	return doc
}

func (w *Writer) folder(wanted string) string {
	if w.folders == nil {
		w.folders = map[string]string{}
	}
	if w.folders[wanted] == "" {
		w.folders[wanted] = w.paths.Claim(wanted, "")
	}
	return w.folders[wanted]
}

// WriteDocuments writes each document as a file.
func (w *Writer) WriteDocuments() {
	for _, d := range w.Documents {
		w.file(documents, w.Take(d.Name), d.Content)
		w.Keep(agent.Documents, 1, "As files under documents/.").Name(d.Name.Peek())
	}
}

// WriteSkills writes each skill one folder deep, where both runtimes find it.
func (w *Writer) WriteSkills() {
	for i := range w.Skills {
		s := &w.Skills[i]
		name := w.Take(s.Name)
		folder := w.paths.Claim(Skills+w.safePath(strings.NewReplacer("/", "-", `\`, "-").Replace(name)), "") + "/"
		original := s.Main()
		main := original
		if !s.URL.IsEmpty() {
			source := "This skill is published at " + w.Take(s.URL) + "\n"
			if main.IsEmpty() {
				main = agent.Made(skill.With(name, "Install this skill from its source.", source))
			} else {
				w.Text(folder+"SOURCE.md", source)
			}
		}
		w.file(folder, agent.SkillFile, w.loadable(name, main))
		for _, file := range s.Files {
			if file.Content != original {
				w.file(folder, file.Path, file.Content)
			}
		}
		w.Keep(agent.Skills, 1, "Each is a folder under skills/, with its files.").Name(name)
	}
}

// loadable mends a SKILL.md that the runtime would skip.
func (w *Writer) loadable(name string, main agent.Text) agent.Text {
	frontmatter := skill.Parse(main.PeekBytes())
	if w.runtime.refuses(frontmatter) {
		main = agent.Made(string(frontmatter.Mended), main.Sources()...)
		w.Change("frontmatter", 1, frontmatterMended).Name(name)
	}
	if w.runtime == OpenClaw && frontmatter.Description == "" {
		main = agent.Made(skill.Described(name, main.Peek()), main.Sources()...)
		w.Change("frontmatter", 1, "OpenClaw skips a skill without a description, so its first line became one.").Name(name)
	}
	if w.runtime == OpenClaw && len(main.PeekBytes()) > largestSkill {
		w.Report.Warn("%s", skillTooLarge)
	}
	return main
}

const frontmatterMended = "The runtime could not read a skill's frontmatter, and would silently skip it. It was rewritten as valid YAML."

// WriteSchedules writes the heartbeat and the cron jobs, and returns the
// heartbeat's interval in minutes, or 0 if there is none.
func (w *Writer) WriteSchedules(reason string) (minutes int64) {
	out := document.NewBuilder(0)
	out.Array(func() {
		for i := range w.Schedules {
			s := &w.Schedules[i]
			if s.Name.Peek() == heartbeatName && s.Every > 0 && minutes == 0 && !s.Disabled {
				w.Take(s.Name)
				w.Text(Heartbeat, w.Take(s.Prompt))
				minutes = max(s.Every/60_000, 1)
				w.Keep(agent.Schedules, 1, "As HEARTBEAT.md.")
			} else {
				out.Object(func() { w.writeJob(out, s) })
				w.Report.Add(agent.Schedules, w.outcome, 1, reason).Name(s.Name.Peek())
			}
		}
	})
	if len(out.Bytes()) > len("[]") {
		w.JSON(Cron, out.Bytes())
	}
	return minutes
}

func (w *Writer) writeJob(out *document.Builder, s *agent.Schedule) {
	cron, enabled := w.Take(s.Cron), !s.Disabled
	if cron == "" && s.Every > 0 {
		var exact bool
		if cron, exact = cronFor(s.Every); !exact {
			w.Change("intervals", 1, "Cron cannot say this interval, so the nearest one that it can was taken.").Name(s.Name.Peek())
		}
	}
	out.Key("id").UUID(w.ID("job", s.Source)).Key("name").String(cmp.Or(w.Take(s.Name), "Schedule"))
	w.Put(out.Key("schedule").String(cmp.Or(cron, "0 0 * * *")).Key("message"), s.Prompt)
	if !s.TimeZone.IsEmpty() {
		w.Put(out.Key("tz"), s.TimeZone)
	}
	if cron == "" && s.At != 0 {
		out.Key("runOnce").Bool(true).Key("runAt").Int(int64(s.At))
	}
	out.Key("enabled").Bool(enabled && (cron != "" || s.At != 0))
}

func cronFor(milliseconds int64) (cron string, exact bool) {
	const minute, hour, day = 60_000, 60 * 60_000, 24 * 60 * 60_000
	nearest := func(unit int64) int64 { return max((milliseconds+unit/2)/unit, 1) }
	switch {
	case nearest(minute) < 60:
		return fmt.Sprintf("*/%d * * * *", nearest(minute)), milliseconds%minute == 0 && hour%milliseconds == 0
	case nearest(hour) < 24:
		return fmt.Sprintf("0 */%d * * *", nearest(hour)), milliseconds%hour == 0 && day%milliseconds == 0
	case nearest(day) == 1:
		return "0 0 * * *", milliseconds == day
	case nearest(day) == 7:
		return "0 0 * * 1", milliseconds == 7*day
	}
	return fmt.Sprintf("0 0 */%d * *", min(nearest(day), 31)), false
}

// TakeServers returns the MCP servers as a JSON list, or nil, and drops the other tools.
func (w *Writer) TakeServers(reason string) []byte {
	missing := func(tool *agent.Tool) bool { return tool.Type != agent.MCPServer }
	w.WarnOfMissingTools(missing)
	out := document.NewBuilder(0)
	var names agent.Names // of two servers with one name, the runtime connects to the last
	out.Array(func() {
		for i := range w.Tools {
			if tool := &w.Tools[i]; missing(tool) {
				w.Drop(agent.Tools, i, w.To+" has its own tools, and takes others only from MCP servers.")
			} else {
				out.Object(func() { w.writeServer(out, tool, names.Claim(cmp.Or(w.Take(tool.Name), "server"), "")) })
				w.Report.Add(agent.Tools, w.outcome, 1, reason).Name(tool.Name.Peek())
			}
		}
	})
	if !slices.ContainsFunc(w.Tools, func(tool agent.Tool) bool { return !missing(&tool) }) {
		return nil
	}
	return out.Bytes()
}

func (w *Writer) writeServer(out *document.Builder, tool *agent.Tool, name string) {
	transport := "streamableHttp"
	if tool.Transport.Peek() == "sse" {
		transport = "sse"
	}
	out.Key("name").String(name)
	if command := w.TakeAll(tool.Command); len(command) > 0 {
		transport = "stdio"
		out.Key("command").String(command[0]).Key("args").Strings(command[1:]...)
	}
	if !tool.URL.IsEmpty() {
		w.Put(out.Key("url"), tool.URL)
	}
	out.Key("transport").String(transport)
	if enabled := tool.Source.Get("enabled"); enabled.Kind() == document.Bool {
		out.Key("enabled").Raw(w.TakeValue(enabled))
	}
}

// WriteSecretNames writes the names of the credentials, each with an empty value.
func (w *Writer) WriteSecretNames() {
	if len(w.Needs) > 0 {
		w.JSON(Secrets+"agent.json", document.Make(func(out *document.Builder) {
			for _, name := range w.Needs {
				out.AnyKey(document.Storable([]byte(name))).String("")
			}
		}))
	}
}
