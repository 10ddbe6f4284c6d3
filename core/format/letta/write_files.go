package letta

import (
	"cmp"
	"path"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
)

const (
	sourceID = "source-0"
	// usualOpenFiles is Letta's default for max_files_open, which its importer
	// does not apply: without a number it fails on attaching the files.
	usualOpenFiles = "5"
)

// A storedFile is text that the agent can open and search.
type storedFile struct {
	name, path string
	content    agent.Text
}

func (w *writer) store(folder, name string, content agent.Text) {
	name = agent.OneLine(name)
	extension := path.Ext(name)
	name = w.fileNames.Claim(strings.TrimSuffix(name, extension), extension)
	w.files = append(w.files, storedFile{name, folder + name, content})
}

func (w *writer) takeFiles() {
	// Thousands of one-line facts would be thousands of files.
	var labels []string
	notes := map[string][]agent.Text{}
	for _, m := range w.MemoriesIn(agent.Recalled) {
		label := cmp.Or(w.TakeLabel(m), "notes")
		if notes[label] == nil {
			labels = append(labels, label)
		}
		notes[label] = append(notes[label], m.Description, m.Text)
		w.Change(agent.Memories, 1, "In files, one for each label, which the agent can search.")
	}
	for _, label := range labels {
		w.store("memory/", label+".md", w.TakeParagraphs(notes[label]...))
	}
	for i, d := range w.Documents {
		if d.Content.IsBinary() {
			w.Drop(agent.Documents, i, "A Letta file holds only text.")
			continue
		}
		w.store("documents/", cmp.Or(w.Take(d.Name), "untitled.md"), d.Content)
		w.Keep(agent.Documents, 1, "As files, which the agent can open and search.").Name(d.Name.Peek())
	}
	for i := range w.Skills {
		w.TakeSkillAsText(&w.Skills[i], func(title string, text agent.Text) { w.store(skillCopyPrefix, "skill "+title, text) })
		w.Change(agent.Skills, 1, "As skills and also as files, since a Letta server discards skills.").Name(w.Skills[i].Name.Peek())
	}
	if len(w.files) > 0 {
		w.grant("The agent needs these to reach its files.", "open_files", "grep_files", "semantic_search_files")
	}
}

// sourceName holds an id because Letta wants each source's name to be its own.
func (w *writer) sourceName() string { return "files-" + w.Namespace.String()[:8] }

func (w *writer) fullNames() (names []string) {
	for _, stored := range w.files {
		names = append(names, w.sourceName()+"/"+stored.name)
	}
	return names
}

func (w *writer) writeLinks() {
	if len(w.files) == 0 {
		return
	}
	out := w.out
	out.Key("max_files_open").Literal(usualOpenFiles).Key("source_ids").Strings(sourceID).Key("files_agents").Array(func() {
		for i, name := range w.fullNames() {
			out.Object(func() {
				out.Key("id").String(numbered("file_agent", i)).Key("agent_id").String("agent-0").Key("file_id").String(numbered("file", i))
				out.Key("source_id").String(sourceID).Key("file_name").String(name).Key("is_open").Bool(false)
			})
		}
	})
}

func (w *writer) writeFiles() {
	out := w.out
	out.Key("files").Array(func() {
		for i, stored := range w.files {
			out.Object(func() {
				out.Key("id").String(numbered("file", i)).Key("source_id").String(sourceID).Key("file_name").String(w.sourceName() + "/" + stored.name)
				out.Key("original_file_name").String(stored.name).Key("file_path").String(stored.path).Key("file_type").String("text/plain")
				size := agent.SizeOnceWritten(out, stored.content)
				w.Put(out.Key("file_size").Int(int64(size)).Key("content"), stored.content)
			})
		}
	})
	out.Key("sources").Array(func() {
		if len(w.files) > 0 {
			out.Raw(document.Make(func(out *document.Builder) {
				out.Key("id").String(sourceID).Key("name").String(w.sourceName()).Key("embedding_config").Raw(embeddingOf(w.Choice))
			}))
		}
	})
}

func (w *writer) writeSkills() {
	out := w.out
	for i := range w.Skills {
		s := &w.Skills[i]
		out.Object(func() {
			out.Key("name").String(cmp.Or(w.Take(s.Name), "skill"))
			if !s.URL.IsEmpty() {
				if w.Put(out.Key("source_url"), s.URL); len(s.Files) == 0 {
					return
				}
			}
			out.Key("files").Object(func() {
				main := s.Main()
				w.Put(out.Key(agent.SkillFile), main)
				for _, file := range s.Files {
					if file.Content != main && !file.Content.IsBinary() {
						w.Put(out.AnyKey(document.Storable([]byte(file.Path))), file.Content)
					}
				}
			})
		})
	}
}
