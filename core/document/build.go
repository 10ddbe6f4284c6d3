package document

import (
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
)

// Quote returns text as a JSON string.
func Quote(text string) []byte { return appendQuoted(make([]byte, 0, len(text)+2), text) }

func appendQuoted[T string | []byte](dst []byte, text T) []byte {
	dst, _ = jsontext.AppendQuote(dst, text) // its one error is bad UTF-8, which it has replaced
	return dst
}

// A Builder writes compact JSON. Unlike an encoder it copies source strings
// without decoding or checking them again, which is most of a conversion's work.
type Builder struct {
	data []byte
	// later holds what writes each postponed string, by the offset of its stand-in.
	later     map[uint32]func(*Builder)
	laterSize int
	drain     func([]byte)
}

// NewBuilder returns a builder with room for size bytes.
func NewBuilder(size int) *Builder { return &Builder{data: make([]byte, 0, size)} }

// NewStream returns a builder that hands its text to drain, and so need not hold all of it.
func NewStream(drain func([]byte)) *Builder { return &Builder{drain: drain} }

// Drain lets a stream hand on what it has, if that is much. Call it between a long list's elements.
func (b *Builder) Drain() {
	const much = 256 << 10
	if last := len(b.data) - 1; last >= much && b.drain != nil {
		b.drain(b.data[:last])
		b.data = append(b.data[:0], b.data[last]) // which decides on the next comma
	}
}

// Bytes returns what has been written and not drained.
func (b *Builder) Bytes() []byte { return b.data }

func (b *Builder) separate() {
	if n := len(b.data); n > 0 {
		if last := b.data[n-1]; last != '{' && last != '[' && last != ':' && last != '\n' {
			b.data = append(b.data, ',')
		}
	}
}

// Key starts a member. The name must need no escaping; see [Builder.AnyKey].
//
//go:noinline // its hundreds of copies would swell the module
func (b *Builder) Key(name string) *Builder {
	b.separate()
	b.data = append(append(append(b.data, '"'), name...), '"', ':')
	return b
}

// AnyKey starts a member whose name comes from an archive.
func (b *Builder) AnyKey(name string) *Builder {
	b.String(name)
	b.data = append(b.data, ':')
	return b
}

// Object writes an object with the members that fill writes.
func (b *Builder) Object(fill func()) *Builder { return b.enclose('{', fill, '}') }

// Array writes an array with the elements that fill writes.
func (b *Builder) Array(fill func()) *Builder { return b.enclose('[', fill, ']') }

func (b *Builder) enclose(opening byte, fill func(), closing byte) *Builder {
	b.separate()
	b.data = append(b.data, opening)
	fill()
	b.data = append(b.data, closing)
	return b
}

// String writes a string.
func (b *Builder) String(text string) *Builder {
	b.separate()
	b.data = appendQuoted(b.data, text)
	return b
}

// StringAfter writes prefix and text as one string.
func (b *Builder) StringAfter(prefix string, text []byte) *Builder {
	return b.after(prefix, func() { b.data = appendQuoted(b.data, text) })
}

// CopyAfter is [Builder.StringAfter] for a JSON string, which is copied as it stands.
func (b *Builder) CopyAfter(prefix string, text Value) *Builder {
	return b.after(prefix, func() { b.data = text.appendRaw(b.data) })
}

// after joins two strings without moving the second, which can be huge: its
// opening quote is written over the first's last byte, which is then put back.
func (b *Builder) after(prefix string, write func()) *Builder {
	joint := len(b.String(prefix).data) - 2
	last := b.data[joint]
	b.data = b.data[:joint]
	write()
	b.data[joint] = last
	return b
}

// Later stands in for a string of about size bytes, which fill writes during
// [Printer.PrintBuilt]. The bulk of a printed file is then not held twice.
func (b *Builder) Later(size int, fill func(*Builder)) {
	if b.later == nil {
		b.later = map[uint32]func(*Builder){}
	}
	b.separate()
	b.later[uint32(len(b.data))], b.laterSize = fill, b.laterSize+size
	b.data = append(b.data, "null"...)
}

// Borrow is [Value.Bytes] for a string that is about to be written. It is decoded
// into the room that it will take, so the result lasts only until the next write.
func (b *Builder) Borrow(v Value) []byte {
	if v.Kind() != String {
		return v.Bytes()
	}
	room := b.data[len(b.data):]
	if v.isSplit() {
		return v.unquoteSplit(room)
	}
	return appendUnquoted(room, v.Raw())
}

// Strings writes an array of strings.
func (b *Builder) Strings(texts ...string) *Builder {
	return b.Array(func() {
		for _, text := range texts {
			b.String(text)
		}
	})
}

// UUID writes an id as a string, and leaves no garbage behind.
func (b *Builder) UUID(id uuid.UUID) *Builder {
	text, _ := id.MarshalText() // it never fails
	b.separate()
	b.data = append(append(append(b.data, '"'), text...), '"')
	return b
}

// Int writes an integer.
func (b *Builder) Int(n int64) *Builder {
	b.separate()
	b.data = strconv.AppendInt(b.data, n, 10)
	return b
}

// Bool writes true or false.
func (b *Builder) Bool(truth bool) *Builder { return b.Literal(strconv.FormatBool(truth)) }

// Raw writes JSON that is known to be well-formed.
func (b *Builder) Raw(raw []byte) *Builder {
	b.separate()
	b.data = append(b.data, raw...)
	return b
}

// Copy writes a JSON value as it stands in its file.
func (b *Builder) Copy(v Value) *Builder {
	b.separate()
	b.data = v.appendRaw(b.data)
	return b
}

// Literal is [Builder.Raw] for constants, which may hold several members.
func (b *Builder) Literal(raw string) *Builder {
	b.separate()
	b.data = append(b.data, raw...)
	return b
}

// EndLine ends a line of JSON Lines.
func (b *Builder) EndLine() { b.data = append(b.data, '\n') }

// Make returns the object with the members that fill writes.
func Make(fill func(*Builder)) []byte {
	var b Builder
	return b.Object(func() { fill(&b) }).Bytes()
}

// AppendCompact appends v without the space between its tokens.
func (v Value) AppendCompact(dst []byte) []byte {
	kind := v.Kind()
	if kind != Array && kind != Object || !v.doc.spaced && !v.doc.lines {
		return v.appendRaw(dst)
	}
	opening, closing := brackets(kind)
	dst = append(dst, opening)
	for child := range v.Children() {
		if child.at != v.at+1 {
			dst = append(dst, ',')
		}
		if kind == Object {
			dst = append(append(dst, child.rawName()...), ':')
		}
		dst = child.AppendCompact(dst)
	}
	return append(dst, closing)
}

func brackets(kind Kind) (opening, closing byte) {
	if kind == Object {
		return '{', '}'
	}
	return '[', ']'
}
