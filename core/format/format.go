// Package format says what a format must provide. Each has a package below
// this one; none imports another, and core lists them in one table.
package format

import (
	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/limit"
	"github.com/unbale/unbale/core/report"
	"github.com/unbale/unbale/core/scan"
)

// Info describes a format to people.
type Info struct {
	ID string `json:"id"`
	// Name is the file's, such as "Eliza archive"; Platform is "Eliza".
	Name        string `json:"name"`
	Platform    string `json:"-"`
	Extension   string `json:"extension"`
	Description string `json:"description"`
	// Sealed is set if the format has encryption of its own.
	Sealed bool `json:"sealed"`
	// Steps say what to do at the destination with a saved file.
	Steps []string `json:"steps"`
}

// A Format reads, checks and writes one kind of archive. The functions after
// Rename may be nil.
type Format struct {
	Info
	// Sniff recognises the format by its content.
	Sniff func(*Source) bool
	// Read is generous: it takes whatever it can make sense of.
	Read func(*Source) (*agent.Bundle, error)
	// Check applies the real importer's rules, with a mend for each fault.
	Check func(*Source, *Verdict)
	// Write builds a file that Check finds no fault with.
	Write func(*agent.Conversion) ([]*document.Doc, error)
	// Rename gives an agent another name.
	Rename func(src *Source, a *agent.Agent, name string) []document.Patch

	// Folder is set for a package of files, which is zipped under that folder.
	Folder string
	// Compressible is set if the importer also takes the file gzipped.
	Compressible bool

	// Leftovers explain the parts of a source that no conversion carries.
	Leftovers []agent.Leftover
	// Verify checks the file's own checksums, and says what does not match.
	Verify func(*Source) string
	// Hints tell the scanner what only this format knows.
	Hints func(*Source) scan.Hints
	// Character returns the objects that hold an Eliza character; the first counts most.
	Character func(*Source) []document.Value
	// SetModel gives an agent the models that the user chose.
	SetModel func(*agent.Agent, agent.ModelChoice) ([]document.Patch, error)
	// Logins returns the live browser sessions, which travel only on request.
	Logins func(*Source) []document.Value
	// Merge upserts a newer archive into an older one, as the importer would.
	Merge func(older, newer *Source) []*document.Doc
	// FreshIDs replaces every id, and every reference to one.
	FreshIDs func(*Source) []document.Patch
	// Sweep keeps a file whole when things are left out: it removes their
	// copies and the references to them.
	Sweep func(*Source, *Removal) []document.Patch
	// Finish brings derived values, such as digests, up to date after a change.
	Finish func(before, after *Source) []document.Patch
	// SizeWarning says who will refuse an output of this size, if anyone will.
	SizeWarning func(Upload) string
	// FileName names an output. By default it is the agent's name.
	FileName func(agentName string, now agent.Time) string
}

// A Source is an archive's documents, and the wrapping that importers notice.
type Source struct {
	Docs []*document.Doc
	// Quoted is set if the JSON came as a string within JSON.
	Quoted bool
	// Upload describes the package that the documents came in or go out in.
	Upload Upload
	// Limits are those that the archive was opened under.
	Limits limit.Limits
}

// An Upload is a package as an importer's limits see it.
type Upload struct {
	// Root is the name of the folder that held the documents.
	Root string
	// Outside counts the files beside that folder, and Sidecars those that macOS added.
	Outside, Sidecars int
	// PackedSize is 0 for a folder.
	PackedSize, Entries, Size int
}

// Root returns the content of a lone file, or an absent value for a package.
func (s *Source) Root() document.Value {
	if len(s.Docs) != 1 || s.Docs[0].Path != "" {
		return document.Value{}
	}
	return s.Docs[0].Root()
}

// Size is the number of bytes in all the documents.
func (s *Source) Size() (size int) {
	for _, doc := range s.Docs {
		size += doc.Length()
	}
	return size
}

// With returns the source with patches made, or s itself if there are none.
func (s *Source) With(patches []document.Patch) *Source {
	if len(patches) == 0 {
		return s
	}
	patched := *s
	patched.Docs = document.Apply(s.Docs, patches)
	return &patched
}

// Repacked returns a source of docs, under the same limits and with none of the wrapping.
func (s *Source) Repacked(docs []*document.Doc, upload Upload) *Source {
	return &Source{Docs: docs, Upload: upload, Limits: s.Limits}
}

// A Removal is what the user chose to leave out.
type Removal struct {
	Bundle *agent.Bundle
	// Gone holds the source of each thing that goes. Sweep may add to it, and
	// take out what must stay; all that it then holds is deleted.
	Gone map[document.Value]bool
	// Kinds holds each kind of which something goes, and Whole each that goes entirely.
	Kinds, Whole map[agent.Kind]bool
	// Named holds the people who go in person, not only with their messages.
	Named  map[string]bool
	Report *report.Report
}

// Also removes something else that must go, and reports it.
func (r *Removal) Also(v document.Value, why *agent.Loss) {
	if v.Exists() && !r.Gone[v] {
		r.Gone[v] = true
		r.Report.Add(why.Kind, report.Dropped, 1, why.Reason)
	}
}
