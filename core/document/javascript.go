package document

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf16"

	"github.com/go-json-experiment/json/jsontext"
)

// A Printer prints JSON as JavaScript would after parsing it, byte for byte,
// which is what the digests of Eliza and aistack are taken over.
type Printer struct {
	// Indent is the third argument of JSON.stringify.
	Indent string
	// Sorted orders names by UTF-16 code unit, as RFC 8785 does. Otherwise they
	// come in property order: array indices, then the rest as first seen.
	Sorted bool
	// Arrange, if set, may reorder or leave out the members of each object.
	Arrange func(object Value, depth int, members []Value) []Value

	built, scratch *Builder
}

// Append appends v to dst.
func (p Printer) Append(dst []byte, v Value) []byte { return p.value(dst, v, 0) }

// Print is [Printer.Append] to a buffer with room for the result and a little more.
func (p Printer) Print(v Value) []byte { return p.Append(p.roomFor(v, 0), v) }

// PrintBuilt prints what a builder has written, with the strings that it left for later.
func (p Printer) PrintBuilt(b *Builder) []byte {
	const forEscapes = 16
	p.built, p.scratch = b, &Builder{}
	root := Written("", b.data).Root()
	return p.Append(p.roomFor(root, b.laterSize+b.laterSize/forEscapes), root)
}

func (p Printer) roomFor(v Value, more int) []byte {
	const usualDepth, spare = 8, 256
	return make([]byte, 0, v.Length()+v.Size()*usualDepth*len(p.Indent)+spare+more)
}

// Indented lays out JSON that Unbale wrote with two spaces, as people expect
// of a file that they will edit.
func Indented(compact []byte) []byte {
	options := append(slices.Clip(asJavaScript), jsontext.WithIndent("  "), jsontext.PreserveRawStrings(true))
	indented, err := jsontext.AppendFormat(nil, compact, options...)
	if err != nil {
		panic("document: wrote malformed JSON")
	}
	return indented
}

func (p Printer) value(dst []byte, v Value, depth int) []byte {
	switch v.Kind() {
	case String:
		return appendJSString(dst, v.Raw())
	case Number:
		number, _ := v.Number()
		if math.IsInf(number, 0) {
			return append(dst, "null"...)
		}
		if number == 0 {
			return append(dst, '0') // also for -0
		}
		return append(dst, jsontext.Float(number).String()...) // AppendFloat is missing under Go 1.27
	case Array:
		return p.container(dst, v, slices.Collect(v.Elements()), depth)
	case Object:
		members := p.members(v)
		if p.Arrange != nil {
			members = p.Arrange(v, depth, members)
		}
		return p.container(dst, v, members, depth)
	default:
		if start, _ := v.bounds(); p.built != nil && p.built.later[start] != nil {
			p.scratch.data = p.scratch.data[:0]
			p.built.later[start](p.scratch)
			return appendJSString(dst, p.scratch.data)
		}
		return append(dst, v.Raw()...)
	}
}

func (p Printer) container(dst []byte, v Value, children []Value, depth int) []byte {
	opening, closing := brackets(v.Kind())
	dst = append(dst, opening)
	for i, child := range children {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = p.newLine(dst, depth+1)
		if v.Kind() == Object {
			dst = append(appendJSString(dst, child.rawName()), ':')
			if p.Indent != "" {
				dst = append(dst, ' ')
			}
		}
		dst = p.value(dst, child, depth+1)
	}
	if len(children) > 0 {
		dst = p.newLine(dst, depth)
	}
	return append(dst, closing)
}

func (p Printer) newLine(dst []byte, depth int) []byte {
	if p.Indent == "" {
		return dst
	}
	dst = append(dst, '\n')
	for range depth {
		dst = append(dst, p.Indent...)
	}
	return dst
}

// members orders an object's members. A repeated name keeps its first position
// and its last value.
func (p Printer) members(object Value) []Value {
	type property struct {
		value Value
		units []uint16
		order int64
	}
	var properties []property
	for member := range object.Members() {
		order := arrayIndex(member.Name())
		if order < 0 {
			order = math.MaxUint32 + int64(member.at)
		}
		properties = append(properties, property{member, codeUnits(member.rawName()), order})
	}
	slices.SortStableFunc(properties, func(a, b property) int { return slices.Compare(a.units, b.units) })
	distinct := properties[:0]
	for _, next := range properties {
		if last := len(distinct) - 1; last >= 0 && slices.Equal(distinct[last].units, next.units) {
			distinct[last].value = next.value
		} else {
			distinct = append(distinct, next)
		}
	}
	if !p.Sorted {
		slices.SortFunc(distinct, func(a, b property) int { return cmp.Compare(a.order, b.order) })
	}
	members := make([]Value, len(distinct))
	for i, kept := range distinct {
		members[i] = kept.value
	}
	return members
}

// arrayIndex returns the index that a name spells in its one true way, or -1.
func arrayIndex(name []byte) int64 {
	index, ok := digits(name)
	if !ok || index >= math.MaxUint32 || strconv.FormatInt(index, 10) != string(name) {
		return -1
	}
	return index
}

// splitAtSurrogates passes on a JSON string's text in runs, each followed by
// the escape that a Go string may not hold, or by -1 at the end.
func splitAtSurrogates(quoted []byte, run func(text []byte, unit rune)) {
	rest := wellFormed(quoted[1 : len(quoted)-1])
	for {
		at, unit := nextFlawedEscape(rest, 0)
		if at < 0 {
			run(unquote(slices.Concat(quoted[:1], rest, quoted[:1])), -1)
			return
		}
		run(unquote(slices.Concat(quoted[:1], rest[:at], quoted[:1])), unit)
		rest = rest[at+escapeLength:]
	}
}

func codeUnits(quoted []byte) (units []uint16) {
	splitAtSurrogates(quoted, func(text []byte, unit rune) {
		for _, r := range string(text) {
			units = utf16.AppendRune(units, r)
		}
		if unit >= 0 {
			units = append(units, uint16(unit))
		}
	})
	return units
}

func appendJSString(dst, quoted []byte) []byte {
	// Every other escape has one spelling, which is JavaScript's.
	if !bytes.Contains(quoted, []byte(`\u`)) && !bytes.Contains(quoted, []byte(`\/`)) {
		return append(dst, wellFormed(quoted)...)
	}
	dst = append(dst, '"')
	splitAtSurrogates(quoted, func(text []byte, unit rune) {
		requoted := appendQuoted(nil, text)
		dst = append(dst, requoted[1:len(requoted)-1]...)
		if unit >= 0 {
			dst = fmt.Appendf(dst, `\u%04x`, unit)
		}
	})
	return append(dst, '"')
}

// UTF16Length is the length that JavaScript gives text.
func UTF16Length(text string) (units int) {
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}
