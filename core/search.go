package core

import (
	"bytes"
	"context"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/progress"
)

func (b *Bundle) search(ctx context.Context, query listQuery, ids []rowID) (found []rowID, err error) {
	needle := newNeedle(query.search)
	for i, id := range ids {
		if i%2048 == 0 {
			if err := progress.Checkpoint(ctx, progress.Reading, i, len(ids)); err != nil {
				return nil, err
			}
		}
		entry := b.entry(query.kind, id)
		if needle.in(entry.Text) || needle.in(entry.Title) || needle.in(entry.Detail) {
			found = append(found, id)
		}
	}
	return found, nil
}

// A needle is text to find in any letter case.
type needle struct {
	lower   []byte
	ascii   bool
	scratch []byte
}

func newNeedle(text string) *needle {
	return &needle{lower: []byte(strings.ToLower(text)), ascii: !strings.ContainsFunc(text, func(r rune) bool { return r > '~' })}
}

func (n *needle) in(text agent.Text) bool {
	if text.IsBinary() {
		return false
	}
	haystack := text.PeekBytes()
	if !n.ascii {
		return bytes.Contains(bytes.ToLower(haystack), n.lower)
	}
	// bytes.ToLower decodes every character of a text with one accent in it.
	n.scratch = append(n.scratch[:0], haystack...)
	for i, c := range n.scratch {
		if c-'A' <= 'Z'-'A' {
			n.scratch[i] = c + 'a' - 'A'
		}
	}
	return bytes.Contains(n.scratch, n.lower)
}
