// Package workspace is what an Agentfy package and an OpenClaw workspace have
// in common: Markdown files, dated notes, skills, and the data folder.
package workspace

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/scan"
)

// The files and folders with a meaning.
const (
	Soul      = "SOUL.md"
	Agents    = "AGENTS.md"
	Identity  = "IDENTITY.md"
	User      = "USER.md"
	Memory    = "MEMORY.md"
	Heartbeat = "HEARTBEAT.md"
	Config    = "agent.config.json"
	Access    = "data/access.json"
	Cron      = "data/cron.json"

	Notes     = "memory/"
	Skills    = "skills/"
	Sessions  = "data/sessions/"
	Secrets   = "data/secrets/"
	Logins    = "browser-state/"
	users     = "users/"
	documents = "documents/"
)

// A Runtime is the program that runs a package.
type Runtime uint8

// The runtimes. DotAgent is the one that runs an Agentfy package.
const (
	DotAgent Runtime = iota
	OpenClaw
)

// A Folder is a package's files.
type Folder struct{ docs []*document.Doc }

// Of returns a source's files.
func Of(src *format.Source) Folder { return Folder{src.Docs} }

// File finds a file in any letter case, preferring the exact one.
func (f Folder) File(name string) (root document.Value) {
	for _, doc := range f.docs {
		if doc.Path == name {
			return doc.Root()
		}
		if !root.Exists() && strings.EqualFold(doc.Path, name) {
			root = doc.Root()
		}
	}
	return root
}

// Under yields the files below a folder, with their paths from it.
func (f Folder) Under(folder string) iter.Seq2[string, document.Value] {
	return func(yield func(string, document.Value) bool) {
		for _, doc := range f.docs {
			if len(doc.Path) > len(folder) && strings.EqualFold(doc.Path[:len(folder)], folder) && !yield(doc.Path[len(folder):], doc.Root()) {
				return
			}
		}
	}
}

// Has reports whether there is any file below a folder.
func (f Folder) Has(folder string) bool {
	for range f.Under(folder) {
		return true
	}
	return false
}

func hasExtension(name, extension string) bool { return strings.EqualFold(path.Ext(name), extension) }

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// whole returns a file's content, whether or not it is JSON.
func whole(root document.Value) agent.Text {
	if root.Kind() >= document.Text {
		return agent.TextOf(root)
	}
	return agent.Made(string(root.Doc().Content()), root)
}

// Leftovers are the losses that both formats have.
var Leftovers = slices.Concat(
	agent.Leftovers(&agent.Loss{Kind: "credential files", Reason: "Only the names of credentials travel; they are listed in the report."}, Secrets+"**:", ".env:"),
	agent.Leftovers(&agent.Loss{Kind: "access and channels", Reason: "Who may talk to the agent, and through which bots, is set up anew on each platform."},
		Access+":", "data/channels/**:", "data/channels.json:"),
	agent.Leftovers(agent.Bookkeeping,
		Sessions+"**:*.id", Sessions+"**:*.type", Sessions+"**:*.ts", Sessions+"**:*.taskId", Sessions+"**:*.data.toolUseId",
		Sessions+"**:*.data.messages", Sessions+"**:*.data.from", Cron+":*.id", Cron+":*.lastRunAt", Cron+":*.enabled", "data/usage.json:"),
)

// Hints marks the files that hold nothing but credentials.
func Hints(src *format.Source) (h scan.Hints) {
	for _, file := range Of(src).Under(Secrets) {
		h.Vaults = append(h.Vaults, SecretsIn(file))
	}
	for _, file := range Of(src).Under(Logins) {
		for origin := range file.Get("origins").Or(file.Get("storageState").Get("origins")).Objects() {
			for item := range origin.Get("localStorage").Objects() {
				h.Vaults = append(h.Vaults, item.Get("value"))
			}
		}
	}
	return h
}

// SecretsIn returns the part of a secrets file that lists them: a legacy file
// has them under entries.
func SecretsIn(file document.Value) document.Value {
	if entries := file.Get("entries"); entries.Kind() == document.Object || entries.Kind() == document.Array {
		return entries
	}
	return file
}

// BrowserLogins returns the files of browser state.
func BrowserLogins(src *format.Source) (files []document.Value) {
	for _, file := range Of(src).Under(Logins) {
		files = append(files, file)
	}
	return files
}
