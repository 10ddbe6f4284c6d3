package document

import (
	"bytes"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// A Flaw is something that JSON or a file can hold but a database cannot.
type Flaw uint8

// The flaws, as a set of bits.
const (
	NUL Flaw = 1 << iota
	LoneSurrogate
	BadUTF8
)

const escapeLength = len(`\u0000`)

// unitAt returns the code unit of the \u escape that raw begins with, or -1.
func unitAt(raw []byte) rune {
	if len(raw) < escapeLength || raw[0] != '\\' || raw[1] != 'u' {
		return -1
	}
	unit, err := strconv.ParseUint(string(raw[2:escapeLength]), 16, 16)
	if err != nil {
		return -1
	}
	return rune(unit)
}

// nextFlawedEscape finds the next escaped NUL or lone surrogate in JSON text.
func nextFlawedEscape(raw []byte, from int) (at int, unit rune) {
	for at = from; at < len(raw); {
		skip := bytes.IndexByte(raw[at:], '\\')
		if skip < 0 {
			break
		}
		at += skip
		switch unit = unitAt(raw[at:]); {
		case unit != 0 && !utf16.IsSurrogate(unit):
			at += 2
		case unit != 0 && utf16.DecodeRune(unit, unitAt(raw[at+escapeLength:])) != utf8.RuneError:
			at += 2 * escapeLength
		default:
			return at, unit
		}
	}
	return -1, 0
}

func flawsOf(raw []byte, escaped bool) (flaws Flaw) {
	if !utf8.Valid(raw) {
		flaws = BadUTF8
	}
	return flaws | flawsOfUTF8(raw, escaped)
}

func flawsOfUTF8(raw []byte, escaped bool) (flaws Flaw) {
	if !escaped {
		if bytes.IndexByte(raw, 0) >= 0 {
			flaws |= NUL
		}
		return flaws
	}
	for at, unit := nextFlawedEscape(raw, 0); at >= 0; at, unit = nextFlawedEscape(raw, at+escapeLength) {
		if unit == 0 {
			flaws |= NUL
		} else {
			flaws |= LoneSurrogate
		}
	}
	return flaws
}

// Flaws returns the flaws in a string or a text file.
func (v Value) Flaws() Flaw {
	if !v.IsText() {
		return 0
	}
	return flawsOf(v.Raw(), v.Kind() == String)
}

// NameFlaws returns the flaws in a member's name.
func (v Value) NameFlaws() Flaw { return flawsOf(v.rawName(), true) }

// Flawed returns the values with a flaw in their text or their name.
func (d *Doc) Flawed() []Value {
	d.flawedOnce.Do(func() {
		root := d.Root()
		if root.Kind() == Binary || d.isFlawless(root.Kind() != Text) {
			return
		}
		for v := range root.All() {
			if v.Flaws()|v.NameFlaws() != 0 {
				d.flawed = append(d.flawed, v)
			}
		}
	})
	return d.flawed
}

// isFlawless can take a part at a time, since none ends within a character.
func (d *Doc) isFlawless(escaped bool) bool {
	for part := range d.parts(0, d.end()) {
		if !d.knownUTF8 && !utf8.Valid(part) || flawsOfUTF8(part, escaped) != 0 {
			return false
		}
	}
	return true
}

// Storable returns text with U+FFFD for each flaw, so that the loss shows.
func Storable(text []byte) string { return string(StorableBytes(text)) }

// StorableBytes is [Storable] that returns sound text itself, without a copy.
func StorableBytes(text []byte) []byte {
	if text = wellFormed(text); bytes.IndexByte(text, 0) < 0 {
		return text
	}
	return bytes.ReplaceAll(text, []byte{0}, []byte("\ufffd"))
}

// wellFormed replaces bad UTF-8 exactly as browsers and Node do.
func wellFormed(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	text, _ = unicode.UTF8.NewDecoder().Bytes(text) // it replaces, and never fails
	return text
}

// MendFlaws returns the patches that make v's text and name [Storable].
func MendFlaws(v Value) (patches []Patch) {
	if v.Flaws() != 0 {
		patches = append(patches, ReplaceText(v, Storable(v.Bytes())))
	}
	if v.NameFlaws() != 0 {
		patches = append(patches, Rename(v, Storable(v.Name())))
	}
	return patches
}
