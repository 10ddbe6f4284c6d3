// Package document holds an archive's files as immutable bytes with an index.
//
// A [Value] points into a [Doc] and copies nothing. A change is a [Patch], and
// [Apply] splices patches into a new Doc, so whatever was not touched keeps
// its bytes: unknown fields, key order, spacing and large integers.
//
// JSON is read as JavaScript reads it, since that is what importers do: names
// are case-sensitive, and a repeated name means its last value.
package document

import (
	"bytes"
	"context"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Kind is the type of a [Value].
type Kind uint8

// The kinds. Text and Binary are whole files; Text is also a line of a JSON
// Lines file that is not JSON.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
	Text
	Binary
)

// String names the kind as importers do in their messages.
func (k Kind) String() string {
	return [...]string{"undefined", "null", "boolean", "number", "string", "array", "object", "text", "binary"}[k]
}

// A Doc is one file of an archive. Treat its fields as read-only.
type Doc struct {
	// Path is the file's place in its package, or empty for a lone file.
	Path string
	// Executable is the one permission that matters to a skill's scripts.
	Executable bool
	// Malformed says why a file that should be JSON is held as Text instead.
	Malformed error

	data   []byte  // text is UTF-8 without a byte-order mark
	pieces []piece // instead of data, once patched
	saved  []byte  // the bytes as they came, where data differs
	lines  bool    // JSON Lines: the root is an array without brackets or commas
	spaced bool    // has white space between tokens
	// knownUTF8 spares a second pass over the bytes.
	knownUTF8 bool

	pages      []page
	words      *vocabulary
	indexOnce  sync.Once
	flawedOnce sync.Once
	flawed     []Value
	wide       wideObjects
}

// File holds a file that is not JSON.
func File(path string, data []byte) *Doc {
	doc := decoded(path, data)
	kind := Text
	if doc.knownUTF8 = utf8.Valid(doc.data); !doc.knownUTF8 && bytes.IndexByte(doc.data, 0) >= 0 || hasBinarySignature(doc.data) {
		doc, kind = &Doc{Path: path, data: data}, Binary
	}
	doc.pages = onlyValue(kind, doc.data)
	return doc
}

// hasBinarySignature tells a binary file from text with a stray NUL or a few
// Latin-1 letters: text has next to no control characters.
func hasBinarySignature(data []byte) bool {
	head := data[:min(len(data), 1024)]
	controls := 0
	for _, b := range head {
		if b < '\t' || b > '\r' && b < 0x1b {
			controls++
		}
	}
	return controls > 2 && controls*32 > len(head)
}

// Written holds JSON that Unbale made itself. It is indexed only if something
// looks inside.
func Written(path string, data []byte) *Doc { return &Doc{Path: path, data: data} }

// WrittenLines is [Written] for JSON Lines.
func WrittenLines(path string, data []byte) *Doc { return &Doc{Path: path, data: data, lines: true} }

// Decode returns a text file as UTF-8 without a byte-order mark. Windows saves
// with one, and sometimes as UTF-16.
func Decode(file []byte) []byte {
	if len(file) == 0 || file[0] < 0xef { // every mark starts this high; the test spares other files a copy
		return file
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), file) // it replaces, and never fails
	return text
}

func decoded(path string, data []byte) *Doc {
	if text := Decode(data); !bytes.Equal(text, data) {
		return &Doc{Path: path, data: text, saved: data}
	}
	return &Doc{Path: path, data: data}
}

// Bytes returns the file as it would be saved: as it came, unless patched.
func (d *Doc) Bytes() []byte {
	if d.saved != nil {
		return d.saved
	}
	return d.Content()
}

// HasByteOrderMark reports whether [Doc.Bytes] begins with one.
func (d *Doc) HasByteOrderMark() bool { return d.saved != nil }

// IsLines reports whether the file is JSON Lines.
func (d *Doc) IsLines() bool { return d.lines }

// Root returns the whole file as a value.
func (d *Doc) Root() Value {
	d.indexOnce.Do(func() {
		if d.pages == nil {
			if err := unlimited(context.Background()).index(d); err != nil {
				panic("document: wrote malformed JSON: " + err.Error())
			}
		}
	})
	return Value{d, 0}
}

// AsFile returns the same bytes as one value, without their structure.
func (d *Doc) AsFile() *Doc {
	if d.Root().Kind() >= Text {
		return d
	}
	content := d.Content()
	return &Doc{Path: d.Path, data: content, pages: onlyValue(Text, content)}
}

// Essence returns the content without what an editor changes on saving: the
// space between JSON tokens and around text, and the style of line ends.
func (d *Doc) Essence() []byte {
	root := d.Root()
	switch {
	case root.Kind() == Text:
		text := bytes.TrimSpace(d.Content())
		if bytes.IndexByte(text, '\r') < 0 {
			return text
		}
		return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	case d.spaced || d.lines:
		return root.AppendCompact(make([]byte, 0, d.end()))
	}
	return root.Raw()
}
