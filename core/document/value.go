package document

import (
	"bytes"
	"iter"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// A Value points at a JSON value or a whole file. The zero Value is absent, and
// every method takes it, so look-ups chain without checks.
type Value struct {
	doc *Doc
	at  uint32
}

// Doc returns the file that holds v.
func (v Value) Doc() *Doc { return v.doc }

// Ordinal is v's position among all the values of its file.
func (v Value) Ordinal() int { return int(v.at) }

// Size is the number of values in v, counting itself.
func (v Value) Size() int {
	if v.doc == nil {
		return 0
	}
	return int(v.node().size())
}

// Kind returns v's type.
func (v Value) Kind() Kind {
	if v.doc == nil {
		return Absent
	}
	return v.node().kind()
}

// Exists reports whether v is there at all, even as null.
func (v Value) Exists() bool { return v.doc != nil }

// IsSet reports whether v is there and is not null.
func (v Value) IsSet() bool { return v.Kind() > Null }

// IsText reports whether v is a string or a text file.
func (v Value) IsText() bool {
	kind := v.Kind()
	return kind == String || kind == Text
}

// IsEmpty reports whether v says nothing: absent, null, false, "", [] or {}.
func (v Value) IsEmpty() bool {
	switch v.Kind() {
	case Absent, Null:
		return true
	case Bool:
		return !v.Bool()
	case Number:
		return false
	case Array, Object:
		return v.Size() == 1
	case String:
		return v.Length() == len(`""`)
	default:
		return v.Length() == 0
	}
}

// Raw returns v's bytes as they stand in the file. Do not change them.
func (v Value) Raw() []byte {
	if v.doc == nil {
		return nil
	}
	start, end := v.bounds()
	if v.doc.pieces == nil {
		return v.doc.data[start:end:end]
	}
	if p := &v.doc.piecesFrom(start)[0]; end <= p.end() { // as span would, without another call
		return p.bytes[start-p.start : end-p.start : end-p.start]
	}
	return v.doc.span(start, end)
}

// Initial returns the byte after a string's opening quote, and 0 for other kinds.
func (v Value) Initial() byte {
	if v.Kind() != String {
		return 0
	}
	start, _ := v.bounds()
	return v.doc.span(start+1, start+2)[0]
}

// Length is len(v.Raw()), and takes no time even where that would make a copy.
func (v Value) Length() int {
	if v.doc == nil {
		return 0
	}
	return int(v.node().length)
}

// Bytes returns the content of a string or a file, and nil for other kinds.
// Do not change it.
func (v Value) Bytes() []byte {
	switch v.Kind() {
	case String:
		if v.doc.pieces != nil && v.isSplit() {
			return v.unquoteSplit(nil)
		}
		return unquote(v.Raw())
	case Text, Binary:
		return v.Raw()
	default:
		return nil
	}
}

func unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	return appendUnquoted(make([]byte, 0, len(quoted)), quoted)
}

func appendUnquoted(dst, quoted []byte) []byte {
	// The syntax is known to be good. The one error left is a lone surrogate or
	// bad UTF-8, which comes out as U+FFFD.
	dst, _ = jsontext.AppendUnquote(dst, quoted)
	return dst
}

// Text is [Value.Bytes] as a string.
func (v Value) Text() string { return string(v.Bytes()) }

// Is reports whether v is the given string.
func (v Value) Is(text string) bool {
	return v.Kind() == String && string(unquote(v.Raw())) == text
}

// Bool reports whether v is true. Its length tells, which leaves the file's bytes out of the cache.
func (v Value) Bool() bool {
	return v.Kind() == Bool && v.node().length == uint32(len("true"))
}

// Number returns v as JavaScript would hold it; too large a one is infinite.
func (v Value) Number() (float64, bool) {
	if v.Kind() != Number {
		return 0, false
	}
	raw := v.Raw()
	if whole, ok := digits(raw); ok {
		return float64(whole), true
	}
	number, _ := strconv.ParseFloat(string(raw), 64)
	return number, true
}

// digits reads the commonest number, a timestamp, without allocating.
func digits(raw []byte) (whole int64, ok bool) {
	if len(raw) > 15 {
		return 0, false
	}
	for _, b := range raw {
		if b < '0' || b > '9' {
			return 0, false
		}
		whole = whole*10 + int64(b-'0')
	}
	return whole, true
}

// Int returns v if it is a safe integer in JavaScript, where 1.0 is one.
func (v Value) Int() (int, bool) {
	number, ok := v.Number()
	if !ok || number != math.Trunc(number) || math.Abs(number) >= 1<<53 {
		return 0, false
	}
	return int(number), true
}

// Children yields the members of an object or the elements of an array.
func (v Value) Children() iter.Seq[Value] { return v.children(1<<Array|1<<Object, anyKind) }

// Members yields an object's members in order, repeats included.
func (v Value) Members() iter.Seq[Value] { return v.children(1<<Object, anyKind) }

// Elements yields an array's elements.
func (v Value) Elements() iter.Seq[Value] { return v.children(1<<Array, anyKind) }

// Objects yields those of an array's elements that are objects.
func (v Value) Objects() iter.Seq[Value] { return v.children(1<<Array, 1<<Object) }

const anyKind = 1<<(Binary+1) - 1

// children takes two sets of kinds: v's own, and its children's. It is one plain
// loop so that the compiler inlines it; calls are dear in WebAssembly.
func (v Value) children(own, theirs uint) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if own>>v.Kind()&1 == 0 {
			return
		}
		for at, end := v.at+1, v.at+v.node().size(); at < end; {
			n := Value{v.doc, at}.node()
			if theirs>>n.kind()&1 != 0 && !yield(Value{v.doc, at}) {
				return
			}
			at += n.size()
		}
	}
}

// All yields v and everything within it, in document order.
func (v Value) All() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for at, end := v.at, v.at+uint32(v.Size()); at < end; at++ {
			if !yield(Value{v.doc, at}) {
				return
			}
		}
	}
}

// First returns an array's first element.
func (v Value) First() Value {
	if v.Kind() != Array || v.Size() == 1 {
		return Value{}
	}
	return Value{v.doc, v.at + 1}
}

// Len is the number of an array's elements, and 0 for other kinds.
func (v Value) Len() (n int) {
	for range v.Elements() {
		n++
	}
	return n
}

// Contains reports whether inner is v or stands within it.
func (v Value) Contains(inner Value) bool {
	return v.doc != nil && v.doc == inner.doc && v.at <= inner.at && inner.at < v.at+v.node().size()
}

// Or returns the first of v and the others that is not empty.
func (v Value) Or(others ...Value) Value {
	for _, other := range others {
		if !v.IsEmpty() {
			break
		}
		v = other
	}
	return v
}
