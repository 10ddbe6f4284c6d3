package document

import (
	"bytes"
	"encoding/binary"
	"iter"
)

// A vocabulary numbers the member names that records repeat. A walk then reads
// a name from this small table, and leaves the file's bytes out of the cache.
type vocabulary [vocabularySize]word

const (
	vocabularyBits = 9
	vocabularySize = 1 << vocabularyBits
	// A smaller file repeats too little to repay the table.
	leastForVocabulary = 4 << 10
	// unnumbered marks a node's name that is how far its opening quote stands before the value.
	unnumbered = 1 << 31
)

// A word is a name without escapes.
type word struct {
	name []byte
	spelling
}

// A spelling stands for the text from a name's opening quote up to its value:
// its length, and all of its bytes.
type spelling struct {
	head, middle, tail uint64
	length             uint32
}

// number returns a node's name for the text data[start:end] before a value.
func (words *vocabulary) number(data []byte, start, end int) uint32 {
	const step, spread, tries = 8, 0x9e3779b97f4a7c15, 4
	length := end - start
	if words == nil || length > 3*step || start+step > len(data) {
		return unnumbered | uint32(length)
	}
	s := spelling{head: binary.LittleEndian.Uint64(data[start:]), length: uint32(length)}
	if length < step {
		s.head <<= 64 - 8*length
	} else if s.tail = binary.LittleEndian.Uint64(data[end-step:]); length > 2*step {
		s.middle = binary.LittleEndian.Uint64(data[start+step:])
	}
	first := uint32((s.head*spread + s.tail) * spread >> (64 - vocabularyBits))
	for try := range uint32(tries) {
		number := max((first+try)%vocabularySize, 1)
		w := &words[number]
		if w.head == s.head && w.tail == s.tail && w.middle == s.middle && w.length == s.length {
			return number
		}
		if w.length == 0 {
			name := data[start+1 : start+bytes.LastIndexByte(data[start:end], '"')]
			if bytes.IndexByte(name, '\\') >= 0 {
				break
			}
			*w = word{name, s}
			return number
		}
	}
	return unnumbered | uint32(length)
}

func isNumbered(name uint32) bool { return name-1 < vocabularySize-1 }

// first is where the value begins, counting its name.
func (v Value) first() uint32 {
	start, _ := v.bounds()
	return start - v.doc.nameLength(v.node().name)
}

// nameLength is how far a node's name begins before its value.
func (d *Doc) nameLength(name uint32) uint32 {
	if isNumbered(name) {
		return d.words[name].length
	}
	return name &^ unnumbered
}

func (v Value) rawName() []byte {
	if v.node().name == 0 {
		return nil
	}
	start, _ := v.bounds()
	name := v.doc.span(v.first(), start-1)
	for name[len(name)-1] != '"' {
		name = name[:len(name)-1]
	}
	return name
}

// Name returns the name under which v stands in its object. Do not change it.
func (v Value) Name() []byte {
	if v.doc == nil {
		return nil
	}
	switch name := v.node().name; {
	case isNumbered(name):
		return v.doc.words[name].name
	case name == 0:
		return nil
	}
	return unquote(v.rawName())
}

// Named yields the children of an object or an array, each with its [Value.Name].
// It is for the loops that meet every value, where a call for each is dear.
func (v Value) Named() iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		if v.doc == nil {
			return
		}
		words := v.doc.words
		for at, end := v.at+1, v.at+v.node().size(); at < end; {
			n := Value{v.doc, at}.node()
			var name []byte
			if number := n.name; isNumbered(number) {
				name = words[number].name
			} else if number != 0 {
				name = Value{v.doc, at}.Name()
			}
			if !yield(name, Value{v.doc, at}) {
				return
			}
			at += n.size()
		}
	}
}

// Get returns the last member of that name, or an absent value.
func (v Value) Get(name string) (member Value) {
	if v.Kind() != Object {
		return Value{}
	}
	scanned := 0
	for own, candidate := range v.Named() {
		if scanned++; scanned > widestScanned {
			return v.getFromWide(name)
		}
		if string(own) == name {
			member = candidate
		}
	}
	return member
}

// A NameSet holds some of the names that files repeat, and tests for one without
// reading it. It may forget, so it suits what can be worked out again.
type NameSet struct {
	words *vocabulary
	holds [vocabularySize]bool
}

// Add adds v's name.
func (s *NameSet) Add(v Value) {
	if name := v.node().name; isNumbered(name) && (s.words == nil || s.words == v.doc.words) {
		s.words, s.holds[name] = v.doc.words, true
	}
}

// Has reports whether v's name is known to have been added.
func (s *NameSet) Has(v Value) bool {
	name := v.node().name
	return name < vocabularySize && s.holds[name] && s.words == v.doc.words
}
