// Package pack unpacks and packs gzip, zip and tar, within limits.
package pack

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"

	"github.com/klauspost/compress/gzip"

	"github.com/unbale/unbale/core/limit"
	"github.com/unbale/unbale/core/progress"
	"github.com/unbale/unbale/core/refusal"
)

const (
	// Deflate cannot expand data more than this, so a larger claim is a lie.
	highestRatio = 1032
	// Within a tenth of zlib's default in size, at a third of its time.
	deflateLevel = 2
)

// IsGzip reports whether data begins like gzip.
func IsGzip(data []byte) bool { return bytes.HasPrefix(data, []byte{0x1f, 0x8b}) }

// IsBareGzip reports whether data is gzip without a name or comment in its
// header, where text could travel unseen.
func IsBareGzip(data []byte) bool { return IsGzip(data) && len(data) > 3 && data[3] == 0 }

// Gunzip takes several members and trailing zeros, as Node does, and no other
// bytes after the end. It allocates once, and never more than limits allow.
func Gunzip(ctx context.Context, data []byte, limits limit.Limits) ([]byte, error) {
	claimed := 0
	if len(data) >= 4 {
		claimed = int(binary.LittleEndian.Uint32(data[len(data)-4:]))
	}
	if claimed > limits.UnpackedBytes || claimed > len(data)*highestRatio {
		claimed = 0 // a file that is cut short has no trailer, so only counting can tell
	}
	out := make([]byte, claimed)
	size, err := inflate(ctx, data, out, limits)
	if err == nil && size > claimed {
		out = make([]byte, size)
		_, err = inflate(ctx, data, out, limits)
	}
	if err != nil {
		return nil, err
	}
	return out[:size], nil
}

// inflate fills out, and counts whatever does not fit without storing it.
func inflate(ctx context.Context, data, out []byte, limits limit.Limits) (size int, err error) {
	inflater, overflow := newInflater(limits), make([]byte, 32<<10)
	source := &inflater.packed
	*source = *bytes.NewBuffer(data)
	var header gzip.Reader // which reads no further, as it cannot count blocks
	for checked, members := 0, 1; ; members++ {
		if members > limit.Default().Entries {
			return 0, refusal.TooManyEntries.Because("The gzip file has more than %s members.", limit.Count(members-1))
		}
		if err := header.Reset(source); err != nil {
			return 0, damaged(err)
		}
		member, start, checksum := inflater.start(), size, uint32(0)
		for done := false; !done; {
			into := overflow
			if size < len(out) {
				into = out[size:]
			}
			n, err := member.Read(into)
			if done = errors.Is(err, io.EOF); err != nil && !done {
				return 0, cmp.Or(inflater.err(), damaged(err))
			}
			checksum = crc32.Update(checksum, crc32.IEEETable, into[:n])
			if size += n; size > limits.UnpackedBytes {
				return 0, tooLarge(limits)
			}
			if size-checked >= progress.Stride {
				checked = size
				if err := progress.Checkpoint(ctx, progress.Unpacking, len(data)-source.Len(), len(data)); err != nil {
					return 0, err
				}
			}
		}
		if err := cmp.Or(inflater.err(), checkTrailer(source, checksum, size-start)); err != nil {
			return 0, err
		}
		if !slices.ContainsFunc(source.Bytes(), func(b byte) bool { return b != 0 }) {
			return size, nil
		}
	}
}

func checkTrailer(source io.Reader, checksum uint32, size int) error {
	var stated [8]byte
	if _, err := io.ReadFull(source, stated[:]); err != nil || binary.LittleEndian.Uint64(stated[:]) != uint64(size)<<32|uint64(checksum) {
		return damaged(err)
	}
	return nil
}

func tooLarge(limits limit.Limits) error {
	return refusal.TooLarge.Because("The archive unpacks to more than the limit of %s.", limit.Size(limits.UnpackedBytes))
}

func damaged(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return refusal.Damaged.Because("The archive's compressed data is cut short.")
	}
	return refusal.Damaged.New()
}

// A Gzipper deflates a file that comes in pieces, with no name or time in the header.
type Gzipper struct {
	ctx         context.Context
	out         *bytes.Buffer
	writer      *gzip.Writer
	done, total int
	err         error
}

// NewGzipper expects about so many bytes.
func NewGzipper(ctx context.Context, total int) *Gzipper {
	g := &Gzipper{ctx: ctx, out: bufferFor(total), total: total}
	g.writer, g.err = gzip.NewWriterLevel(g.out, deflateLevel)
	return g
}

// Add takes the next piece, and keeps no hold on it. An error waits for [Gzipper.Finish].
func (g *Gzipper) Add(piece []byte) {
	if g.err == nil {
		g.total = max(g.total, g.done+len(piece))
		g.err = writeInSteps(g.ctx, g.writer, g.out, piece, g.done, g.total)
		g.done += len(piece)
	}
}

// Finish returns the gzip file.
func (g *Gzipper) Finish() ([]byte, error) {
	if g.err == nil {
		g.err = g.writer.Close()
	}
	return g.out.Bytes(), g.err
}

// bufferFor has room for what so many bytes of text deflate to.
func bufferFor(size int) *bytes.Buffer { return bytes.NewBuffer(make([]byte, 0, size*3/8)) }

// writeInSteps passes data to a writer that compresses into out.
func writeInSteps(ctx context.Context, writer io.Writer, out *bytes.Buffer, data []byte, done, total int) error {
	const forHeaders = 64 << 10
	for chunk := range slices.Chunk(data, progress.Stride) {
		if err := progress.Checkpoint(ctx, progress.Packing, done, total); err != nil {
			return err
		}
		// Doubling would leave copies behind, so what compresses badly gets room for all the rest.
		if out.Available() < len(chunk) {
			*out = *bytes.NewBuffer(append(make([]byte, 0, out.Len()+out.Len()/8+total-done+forHeaders), out.Bytes()...))
		}
		if _, err := writer.Write(chunk); err != nil {
			return err
		}
		done += len(chunk)
	}
	return nil
}
