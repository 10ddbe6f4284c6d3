package document

import (
	"iter"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// An overlay lets a patched Doc share the bytes and the index of its original,
// when only strings were replaced, as they are to remove a secret. The old text
// is then still in Doc.data, so content may leave a Doc only through [Value.Raw],
// [Doc.Content] and [Doc.Chunks].
type overlay []swap

// A swap is the new JSON of the string at a position. Swaps are in document order.
type swap struct {
	at   uint32
	with []byte
	// grown is what this swap and those before it add to the file's length.
	grown int
}

// overlaid returns nil if the edits need a real copy.
func (d *Doc) overlaid(edits []edit) *Doc {
	swaps, grown := make(overlay, len(edits)), 0
	for i, e := range edits {
		old := &d.nodes[e.at]
		if e.deleted || e.renamed || old.kind() != String || !isString(e.with) {
			return nil
		}
		grown += len(e.with) - int(old.end-old.start)
		swaps[i] = swap{e.at, e.with, grown}
	}
	if d.lines || d.overridesRepeat(0, edits) {
		return nil
	}
	result := d.like(d.data, d.nodes)
	result.swaps, result.knownUTF8 = swaps, d.knownUTF8
	return result
}

func (d *Doc) swapsAsPatches(room int) []Patch {
	patches := make([]Patch, len(d.swaps), len(d.swaps)+room)
	for i, s := range d.swaps {
		patches[i] = Replace(Value{d, s.at}, s.with)
	}
	return patches
}

func isString(raw []byte) bool {
	return len(raw) > 1 && raw[0] == '"' && raw[len(raw)-1] == '"' && jsontext.Value(raw).IsValid(asJavaScript...)
}

// overridesRepeat reports whether the edits within a value would drop a member: see [Doc.overridden].
func (d *Doc) overridesRepeat(at uint32, edits []edit) bool {
	overridden := d.overridden(at, edits)
	for child := range (Value{d, at}).Children() {
		if len(overridden) > 0 && overridden[string(child.Name())] > child.at {
			return true
		}
		within := 0
		for within < len(edits) && child.Contains(Value{d, edits[within].at}) {
			within++
		}
		if within > 0 && d.overridesRepeat(child.at, edits[:within]) {
			return true
		}
		edits = edits[within:]
	}
	return false
}

// before counts the swaps ahead of a position.
func (o overlay) before(at uint32) int {
	low, high := 0, len(o)
	for low < high { // every read passes here, and a library's search costs a call for each step
		if middle := (low + high) / 2; o[middle].at < at {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

func (o overlay) grownBefore(at uint32) int {
	if count := o.before(at); count > 0 {
		return o[count-1].grown
	}
	return 0
}

// Length is len(v.Raw()), and takes no time even where that would make a copy.
func (v Value) Length() int {
	if v.doc == nil {
		return 0
	}
	n, swaps := v.node(), v.doc.swaps
	if swaps == nil {
		return int(n.end - n.start)
	}
	return int(n.end-n.start) + swaps.grownBefore(v.at+n.size()) - swaps.grownBefore(v.at)
}

func (v Value) overlaidRaw() []byte {
	if v.doc == nil {
		return nil
	}
	n, swaps := v.node(), v.doc.swaps[v.doc.swaps.before(v.at):]
	switch {
	case len(swaps) == 0 || swaps[0].at >= v.at+n.size():
		return v.doc.data[n.start:n.end:n.end]
	case swaps[0].at == v.at:
		return slices.Clip(swaps[0].with)
	}
	return joined(v.doc.pieces(n.start, n.end, swaps), v.Length())
}

// pieces yields data[from:to] around the swaps, none of which may stand before from.
func (d *Doc) pieces(from, to uint32, swaps overlay) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		next := from
		for _, s := range swaps {
			old := &d.nodes[s.at]
			if old.start >= to {
				break
			}
			if !yield(d.data[next:old.start]) || !yield(s.with) {
				return
			}
			next = old.end
		}
		yield(d.data[next:to])
	}
}

func joined(pieces iter.Seq[[]byte], length int) []byte {
	whole := make([]byte, 0, length)
	for piece := range pieces {
		whole = append(whole, piece...)
	}
	return whole
}

// IsOverlay reports whether [Doc.Bytes] would make a copy, which [Doc.Chunks] does not.
func (d *Doc) IsOverlay() bool { return d.swaps != nil }

// Content returns the file without a byte-order mark, as UTF-8 if it is text. Do not change it.
func (d *Doc) Content() []byte {
	if d.swaps == nil {
		return d.data
	}
	return joined(d.Chunks(), d.Length())
}

// Chunks yields [Doc.Bytes] in pieces of any length, without a copy.
func (d *Doc) Chunks() iter.Seq[[]byte] {
	if d.swaps == nil { // this keeps no hold on the index
		return slices.Values([][]byte{d.Bytes()})
	}
	return d.pieces(0, uint32(len(d.data)), d.swaps)
}

// Length is the number of [Doc.Bytes].
func (d *Doc) Length() int {
	if d.swaps == nil {
		return len(d.Bytes())
	}
	return len(d.data) + d.swaps[len(d.swaps)-1].grown
}
