package eliza

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
)

// Version 2 splits a text over 64 KiB into segments, which are memories of
// their own, and leaves a descriptor with the whole text's digest in its place.

type segmentKey struct{ message, revision string }

func keyOfSource(m *memory, descriptor document.Value) segmentKey {
	return segmentKey{m.id.Text(), descriptor.Get("revision").Text()}
}

// segments returns the pieces of each split text, in order.
func (p payload) segments() map[segmentKey][]memory {
	split := map[segmentKey][]memory{}
	for record := range p.Get("memories").Objects() {
		if record.Get("type").Is(segmentsTable) {
			m := memoryOf(record)
			key := segmentKey{m.metadata.Get("messageId").Text(), m.metadata.Get("sourceRevision").Text()}
			split[key] = append(split[key], m)
		}
	}
	ordinal := func(m memory) int {
		n, _ := m.metadata.Get("ordinal").Int()
		return n
	}
	for _, pieces := range split {
		slices.SortStableFunc(pieces, func(a, b memory) int { return cmp.Compare(ordinal(a), ordinal(b)) })
	}
	return split
}

func textsOfSegments(pieces []memory) (texts []document.Value) {
	for _, piece := range pieces {
		if text := piece.content.Get("text"); text.IsText() {
			texts = append(texts, text)
		}
	}
	return texts
}

func joinTexts(texts []document.Value) (joined []byte) {
	for _, text := range texts {
		joined = append(joined, text.Bytes()...)
	}
	return joined
}

func hexSHA256(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

var staleSegments = &format.Rule{
	Code: "segment_mismatch", Message: "The segments of this long text do not match its digest, so Eliza will not read it back.",
	Mend: "A long text whose segments no longer match their digest was joined and stored whole.",
}

// checkSegments puts a text whose pieces were changed back in one piece. How
// Eliza derives a revision is not published, so they cannot be signed again.
func (c *checker) checkSegments(m *memory) {
	check := func(holder document.Value, name string) {
		descriptor := holder.Get(name)
		if !descriptor.Exists() {
			return
		}
		if c.pieces == nil {
			c.pieces = c.segments()
		}
		key := keyOfSource(m, descriptor)
		pieces := c.pieces[key]
		delete(c.pieces, key) // a hostile file could name the same pieces a million times
		text := joinTexts(textsOfSegments(pieces))
		if len(pieces) == 0 || descriptor.Get("sha256").Is(hexSHA256(text)) {
			return
		}
		fix := []document.Patch{document.Delete(descriptor), document.Set(holder, "text", document.Quote(string(text)))}
		for _, piece := range pieces {
			fix = append(fix, document.Delete(piece.Value))
		}
		c.Fault(staleSegments, descriptor, "", fix...)
	}
	check(m.content, "messageTextSource")
	for attachment := range m.content.Get("attachments").Objects() {
		check(attachment, "textSource")
	}
}
