package document

import (
	"cmp"
	"context"
	"slices"

	"github.com/unbale/unbale/core/internal/grow"
)

// A Patch is one change to a value. Of two that replace the same value the
// later wins, and a change within a deleted or replaced value has no effect.
type Patch struct {
	target Value
	op     operation
	name   string
	with   []byte
}

type operation uint8

const (
	opReplace operation = iota
	opExtend            // goes on with the replacement before it
	opDelete
	opRename
	opAdd
	opCreate
)

// Target returns the value that the patch changes.
func (p Patch) Target() Value { return p.target }

// Replace puts raw in v's place: JSON, or the new content of a file that is not.
func Replace(v Value, raw []byte) Patch { return Patch{target: v, op: opReplace, with: raw} }

// ReplaceText puts text in the place of a JSON value or a text file.
func ReplaceText(v Value, text string) Patch {
	if kind := v.Kind(); kind == Text || kind == Binary {
		return Replace(v, []byte(text))
	}
	return Replace(v, Quote(text))
}

// Delete removes v with its name and its repeats. Deleting a root removes the file.
func Delete(v Value) Patch { return Patch{target: v, op: opDelete} }

// Rename gives a member another name, or a root's file another path.
func Rename(v Value, name string) Patch { return Patch{target: v, op: opRename, name: name} }

// Append adds raw JSON to the end of an array.
func Append(array Value, raw []byte) Patch { return Patch{target: array, op: opAdd, with: raw} }

// Set gives an object's member the value raw, adding the member if need be.
func Set(object Value, name string, raw []byte) Patch {
	if member := object.Get(name); member.Exists() {
		return Replace(member, raw)
	}
	return Add(object, name, raw)
}

// Add adds a member to the end of an object.
func Add(object Value, name string, raw []byte) Patch {
	return Patch{target: object, op: opAdd, name: name, with: raw}
}

// Create adds a file.
func Create(doc *Doc) Patch { return Patch{target: doc.Root(), op: opCreate} }

// Resave changes nothing but the encoding, as every patch does: the file comes
// out as UTF-8 without a byte-order mark.
func Resave(doc *Doc) Patch { return Rename(doc.Root(), doc.Path) }

// Apply returns docs with the patches made. A file without any is returned as
// the same pointer, and a patch on an absent value is ignored.
func Apply(docs []*Doc, patches []Patch) []*Doc {
	if len(patches) == 0 {
		return docs
	}
	byDoc := map[*Doc][]Patch{}
	for _, patch := range patches {
		switch kind := patch.target.Kind(); {
		case patch.op == opCreate:
			docs = append(slices.Clip(docs), patch.target.doc)
		case patch.op != opAdd || kind == Array || kind == Object:
			byDoc[patch.target.doc] = grow.Append(byDoc[patch.target.doc], patch)
		}
	}
	patched := make([]*Doc, 0, len(docs))
	for _, doc := range docs {
		if own := byDoc[doc]; own != nil {
			doc = doc.patched(own)
		}
		if doc != nil {
			patched = append(patched, doc)
		}
	}
	return patched
}

// Patched returns the bytes of v's whole file with the patches made.
func (v Value) Patched(patches ...Patch) []byte {
	return Apply([]*Doc{v.doc}, patches)[0].Content()
}

// An edit is all the patches on one value.
type edit struct {
	at                         uint32
	replaced, deleted, renamed bool
	with                       []byte
	name                       string
	// added holds new children, or for a string the rest of its replacement.
	added []Patch
}

// gather also counts the new bytes.
func gather(patches []Patch) (edits []edit, fresh int) {
	slices.SortStableFunc(patches, func(a, b Patch) int { return cmp.Compare(a.target.at, b.target.at) })
	for _, patch := range patches {
		if len(edits) == 0 || edits[len(edits)-1].at != patch.target.at {
			edits = grow.Append(edits, edit{at: patch.target.at})
		}
		e := &edits[len(edits)-1]
		fresh += len(patch.with) + len(patch.name)
		switch patch.op {
		case opReplace:
			e.replaced, e.with, e.added = true, patch.with, nil
		case opExtend:
			e.added = append(e.added, patch)
		case opDelete:
			e.deleted = true
		case opRename:
			e.renamed, e.name = true, patch.name
		case opAdd:
			e.added = append(e.added, patch)
			fresh += len(`,"":`)
		}
	}
	return edits, fresh
}

// left counts the bytes that are neither deleted nor replaced.
func (d *Doc) left(edits []edit) (length int) {
	length = int(d.end())
	var after uint32
	for _, e := range edits {
		if gone := (Value{d, e.at}); (e.deleted || e.replaced) && e.at >= after {
			length, after = length-gone.Length(), e.at+uint32(gone.Size())
		}
	}
	return length
}

// patched returns nil for a deleted file.
func (d *Doc) patched(patches []Patch) *Doc {
	edits, fresh := gather(patches)
	path := d.Path
	if root := edits[0]; root.at == 0 {
		if root.deleted {
			return nil
		}
		if root.renamed {
			path = root.name
		}
	}
	start, end := d.Root().bounds()
	s := splicer{
		collage: newCollage(d, len(patches), d.left(edits)+fresh), index: pager{source: d.pages},
		edits: edits, parser: unlimited(context.Background()),
	}
	s.keep(0, start)
	s.value(d.Root(), 0)
	s.keep(end, d.end())

	result := &Doc{
		Path: path, Executable: d.Executable, Malformed: d.Malformed,
		lines: d.lines, spaced: d.spaced || s.parser.spaced, pages: s.index.finish(), words: d.words,
	}
	result.data, result.pieces = s.finish()
	return result
}
