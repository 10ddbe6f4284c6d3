package pack

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/unbale/unbale/core/limit"
	"github.com/unbale/unbale/core/progress"
	"github.com/unbale/unbale/core/refusal"
)

// IsTar reports whether data begins like a tar.
func IsTar(data []byte) bool {
	const magicAt = 257
	return len(data) > magicAt && bytes.HasPrefix(data[magicAt:], []byte("ustar")) && bytes.IndexByte(data[:magicAt], 0) >= 0
}

// Untar reads a tar, whose files point into data. Of two entries with one name
// the later counts, as it does for every reader.
func Untar(ctx context.Context, data []byte, limits limit.Limits) (*Folder, error) {
	source := bytes.NewReader(data)
	archive, c := tar.NewReader(source), newCollector(limits)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return c.finish()
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return nil, refusal.Damaged.Because("The tar is damaged or cut short.")
		}
		start := len(data) - source.Len()
		if err := progress.Checkpoint(ctx, progress.Unpacking, start, len(data)); err != nil {
			return nil, err
		}
		// A sparse file's bytes do not stand in one piece, and it can claim any size.
		isRegular := header.Typeflag == tar.TypeReg && header.PAXRecords["GNU.sparse.major"]+header.PAXRecords["GNU.sparse.size"] == ""
		name, err := c.admit(header.Name, int(header.Size), header.Typeflag == tar.TypeDir || header.Typeflag == tar.TypeXGlobalHeader, isRegular)
		if err != nil {
			return nil, err
		}
		if end := start + int(header.Size); name != "" && end <= len(data) {
			c.add(File{Path: name, Data: data[start:end:end], Executable: header.Mode&0o100 != 0})
		}
	}
}
