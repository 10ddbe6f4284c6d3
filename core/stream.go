package core

import (
	"context"

	"github.com/unbale/unbale/core/pack"
)

// A stream takes a converted Eliza payload as it is written. That is larger than
// most sources, and only its size or its gzip is wanted. A nil stream is unused.
type stream struct {
	ctx     context.Context
	use     streamUse
	gzipper *pack.Gzipper
	size    int
}

type streamUse int

const (
	counted streamUse = iota
	deflated
)

func (d *draft) streamIfSealed(use streamUse) {
	if d.target.Sealed && d.rewrites() {
		d.stream = &stream{ctx: d.ctx, use: use}
	}
}

// opener returns [agent.Settings.Stream].
func (s *stream) opener() func(expected int) func([]byte) {
	if s == nil {
		return nil
	}
	return func(expected int) func([]byte) {
		if s.use == deflated {
			s.gzipper = pack.NewGzipper(s.ctx, expected)
		}
		return s.add
	}
}

func (s *stream) add(piece []byte) {
	if s.size += len(piece); s.gzipper != nil {
		s.gzipper.Add(piece)
	}
}

func (s *stream) length() int {
	if s == nil {
		return 0
	}
	return s.size
}
