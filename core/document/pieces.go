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

// isSplit reports whether v is in several pieces. A string is so only after [Reword].
func (v Value) isSplit() bool {
	if v.doc == nil || v.doc.pieces == nil {
		return false
	}
	start, end := v.bounds()
	return end > v.doc.piecesFrom(start)[0].end()
}

// appendRaw spares the copy that [Value.Raw] makes of a split value.
func (v Value) appendRaw(dst []byte) []byte {
	if !v.isSplit() {
		return append(dst, v.Raw()...)
	}
	dst = slices.Grow(dst, v.Length())
	for part := range v.doc.parts(v.bounds()) {
		dst = append(dst, part...)
	}
	return dst
}

// unquoteSplit joins a string in room, and decodes it there: it is UTF-8, so it only shrinks.
func (v Value) unquoteSplit(room []byte) []byte {
	quoted := v.appendRaw(room[:0])
	return appendUnquoted(quoted[:0], quoted)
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
		return d.data // with its spare capacity, in which a sealer works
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
