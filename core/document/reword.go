package document

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"
)

// A Change puts new text in the place of some bytes of a text.
type Change struct {
	Start, End int
	With       []byte
}

// Changed returns text with the changes made. They must be in order, and apart.
func Changed(text []byte, changes []Change) []byte {
	if len(changes) == 0 {
		return text
	}
	if only := changes[0]; len(changes) == 1 && only.End-only.Start == len(text) {
		return only.With
	}
	size := len(text)
	for _, change := range changes {
		size += len(change.With) - (change.End - change.Start)
	}
	changed, done := make([]byte, 0, size), 0
	for _, change := range changes {
		changed, done = append(append(changed, text[done:change.Start]...), change.With...), change.End
	}
	return append(changed, text[done:]...)
}

// shortestRun is how much text must stay for each change if a string is to be kept
// in pieces, since each later reading of it then costs a copy. Tests lower it.
var shortestRun = 64 << 10

// Reword returns the patches that make changes to text, which is v's own.
func Reword(v Value, text []byte, changes []Change) []Patch {
	if v.Kind() != String {
		return []Patch{Replace(v, Changed(text, changes))}
	}
	if areSparse(text, changes) && utf8.Valid(v.Raw()) {
		return rewordInPieces(v, changes)
	}
	changed := Changed(text, changes)
	room := v.Length() + max(0, len(changed)-len(text)) // for as many escapes as v had
	return []Patch{Replace(v, appendQuoted(make([]byte, 0, room), changed))}
}

// areSparse reports whether changes leave long runs of whole characters.
func areSparse(text []byte, changes []Change) bool {
	isBoundary := func(at int) bool { return at == len(text) || utf8.RuneStart(text[at]) }
	kept := len(text)
	for _, change := range changes {
		if kept -= change.End - change.Start; !isBoundary(change.Start) || !isBoundary(change.End) {
			return false
		}
	}
	return kept >= shortestRun*len(changes)
}

// rewordInPieces keeps the string's own bytes between the changes.
func rewordInPieces(v Value, changes []Change) []Patch {
	patches := []Patch{Replace(v, []byte(`"`))}
	extend := func(raw []byte) { patches = append(patches, Patch{target: v, op: opExtend, with: raw}) }
	rest, done := v.Raw()[1:], 0
	for _, change := range changes {
		kept, quoted := spelledLength(rest, change.Start-done), appendQuoted(nil, change.With)
		extend(rest[:kept])
		extend(quoted[1 : len(quoted)-1])
		rest = rest[kept:]
		rest, done = rest[spelledLength(rest, change.End-change.Start):], change.End
	}
	extend(rest)
	return patches
}

// spelledLength returns how many bytes of a string's JSON stand for its first n bytes of text.
func spelledLength(raw []byte, n int) (length int) {
	for {
		plain := bytes.IndexByte(raw[length:length+n], '\\')
		if plain < 0 {
			return length + n
		}
		spelt, meant := escapeSizes(raw[length+plain:])
		length, n = length+plain+spelt, n-plain-meant
	}
}

// escapeSizes measures the escape that raw begins with, and the text that it stands for.
func escapeSizes(raw []byte) (spelt, meant int) {
	unit := unitAt(raw)
	switch {
	case unit < 0:
		return len(`\n`), 1
	case !utf16.IsSurrogate(unit):
		return escapeLength, utf8.RuneLen(unit)
	case utf16.DecodeRune(unit, unitAt(raw[escapeLength:])) == utf8.RuneError:
		return escapeLength, utf8.RuneLen(utf8.RuneError)
	}
	return 2 * escapeLength, utf8.UTFMax
}
