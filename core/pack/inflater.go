package pack

import (
	"bytes"
	"io"

	"github.com/klauspost/compress/flate"

	"github.com/unbale/unbale/core/limit"
	"github.com/unbale/unbale/core/refusal"
)

// An inflater reads one deflate stream after another, which spares each of
// thousands of small files its own state. It counts their blocks: one of twenty
// bytes costs as much to set up as a thousand bytes do to read.
type inflater struct {
	io.ReadCloser
	// packed is read in place, so what is left there follows the stream.
	packed             bytes.Buffer
	blocks, mostBlocks int
	counting           flate.ReaderOpt
}

func newInflater(limits limit.Limits) *inflater {
	f := &inflater{mostBlocks: limits.Blocks()}
	f.counting = flate.WithEobCallback(func(flate.InflateCheckpoint) {
		if f.blocks++; f.blocks > f.mostBlocks {
			f.packed.Reset() // the stream now ends too early, and err says why
		}
	})
	f.ReadCloser = flate.NewReaderOpts(&f.packed)
	return f
}

// start begins on the stream at the front of packed.
func (f *inflater) start() io.ReadCloser {
	if resetter, ok := f.ReadCloser.(flate.Resetter); !ok || resetter.Reset(&f.packed, nil) != nil || !apply(f.counting, f.ReadCloser) {
		f.ReadCloser = flate.NewReaderOpts(&f.packed, f.counting)
	}
	return f.ReadCloser
}

// apply sets an option again, as Reset forgets it.
func apply[Reader any](option func(Reader), to io.Reader) bool {
	reader, ok := to.(Reader)
	if ok {
		option(reader)
	}
	return ok
}

func (f *inflater) err() error {
	if f.blocks <= f.mostBlocks {
		return nil
	}
	return refusal.TooLarge.Because("The archive is compressed in more than %s blocks.", limit.Count(f.mostBlocks)).
		Try("Unpack it yourself, and open what is inside.")
}
