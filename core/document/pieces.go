package document

import (
	"iter"
	"slices"
)

// A patched file is mostly its original, so it holds pieces of that instead of a
// copy. They leave out whatever was removed, and the index counts as if they were joined.
type piece struct {
	start uint32
	bytes []byte
}

func (p piece) end() uint32 { return p.start + uint32(len(p.bytes)) }

// piecesFrom returns the pieces from the one that holds an offset.
func (d *Doc) piecesFrom(offset uint32) []piece {
	low, high := 0, len(d.pieces)-1
	for low < high { // every read passes here, and a library's search costs a call for each step
		if middle := (low + high + 1) / 2; d.pieces[middle].start <= offset {
			low = middle
		} else {
			high = middle - 1
		}
	}
	return d.pieces[low:]
}

// span returns the bytes between two offsets, and copies only if they are in several pieces.
func (d *Doc) span(from, to uint32) []byte {
	if d.pieces == nil {
		return d.data[from:to:to]
	}
	pieces := d.piecesFrom(from)
	if first := pieces[0]; to <= first.end() {
		return first.bytes[from-first.start : to-first.start : to-first.start]
	}
	joined := make([]byte, 0, to-from)
	for part := range partsOf(pieces, from, to) {
		joined = append(joined, part...)
	}
	return joined
}

// parts is [Doc.span] without the copy. It keeps no hold on the index.
func (d *Doc) parts(from, to uint32) iter.Seq[[]byte] {
	if d.pieces == nil {
		return slices.Values([][]byte{d.data[from:to]})
	}
	return partsOf(d.piecesFrom(from), from, to)
}

func partsOf(pieces []piece, from, to uint32) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for _, p := range pieces {
			if p.start >= to || !yield(p.bytes[max(from, p.start)-p.start:min(to, p.end())-p.start]) {
				return
			}
		}
	}
}

func (d *Doc) end() uint32 {
	if d.pieces == nil {
		return uint32(len(d.data))
	}
	return d.pieces[len(d.pieces)-1].end()
}

// IsInPieces reports whether [Doc.Bytes] would make a copy, which [Doc.Chunks] does not.
func (d *Doc) IsInPieces() bool { return d.pieces != nil }

// Content returns the file without a byte-order mark, as UTF-8 if it is text. Do not change it.
func (d *Doc) Content() []byte {
	if d.pieces == nil {
		return d.data
	}
	return d.span(0, d.end())
}

// Chunks yields [Doc.Bytes] in parts of any length.
func (d *Doc) Chunks() iter.Seq[[]byte] {
	if d.saved != nil {
		return slices.Values([][]byte{d.saved})
	}
	return d.parts(0, d.end())
}

// Length is the number of [Doc.Bytes].
func (d *Doc) Length() int {
	if d.saved != nil {
		return len(d.saved)
	}
	return int(d.end())
}

// shortestShared is the least that is worth a piece of its own. Tests lower it.
var shortestShared = 256

// A collage puts a file together from spans of another and from new bytes.
type collage struct {
	source *Doc
	// shares is unset where nearly all would be copied anyway: the file is then one array.
	shares bool
	pieces []piece
	// own holds what was copied since the last piece.
	own []byte
	// The source between these offsets comes next, and may yet grow longer.
	from, to uint32
	length   uint32
}

func newCollage(source *Doc, patches, size int) collage {
	copied := min(2*patches, size/shortestShared) * shortestShared // about, in and around the patches
	if copied >= size/2 || size < shortestShared {
		return collage{source: source, own: make([]byte, 0, size)}
	}
	return collage{source: source, shares: true, own: make([]byte, 0, copied)}
}

func (c *collage) keep(from, to uint32) {
	if from == to {
		return
	}
	if from != c.to {
		c.settle()
		c.from = from
	}
	c.to, c.length = to, c.length+to-from
}

func (c *collage) write(text ...byte) {
	c.settle()
	c.own, c.length = append(c.own, text...), c.length+uint32(len(text))
}

// take is write for text that will never change.
func (c *collage) take(text []byte) {
	if !c.shares || len(text) < shortestShared {
		c.write(text...)
		return
	}
	c.settle()
	c.cut()
	c.add(text)
	c.length += uint32(len(text))
}

// cut makes a piece of what was copied.
func (c *collage) cut() {
	c.add(c.own)
	c.own = c.own[len(c.own):]
}

func (c *collage) settle() {
	if c.from == c.to {
		return
	}
	switch {
	case int(c.to-c.from) < shortestShared:
		c.own = append(c.own, c.source.span(c.from, c.to)...)
	case c.shares:
		c.cut()
		for part := range c.source.parts(c.from, c.to) {
			c.add(part)
		}
	default:
		for part := range c.source.parts(c.from, c.to) {
			c.own = append(c.own, part...)
		}
	}
	c.from = c.to
}

func (c *collage) add(bytes []byte) {
	var start uint32
	if len(c.pieces) > 0 {
		start = c.pieces[len(c.pieces)-1].end()
	}
	if len(bytes) > 0 {
		c.pieces = append(c.pieces, piece{start, bytes})
	}
}

// finish returns the file either whole or in pieces.
func (c *collage) finish() ([]byte, []piece) {
	if c.settle(); c.pieces == nil {
		return c.own, nil
	}
	c.cut()
	return nil, c.pieces
}
