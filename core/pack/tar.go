package pack

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"io"
	"path"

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
// the later counts, as it does for every reader, if they are spelt alike.
func Untar(ctx context.Context, data []byte, limits limit.Limits) (*Folder, error) {
	const blockSize, incrementalDir = 512, 'D'
	source, spellings := bytes.NewReader(data), map[string]string{}
	archive, c := tar.NewReader(source), newCollector(limits)
	for {
		header, err := archive.Next()
		start := len(data) - source.Len()
		// The tar package takes a cut within a file's padding for the end.
		if errors.Is(err, io.EOF) && start%blockSize == 0 {
			return c.finish()
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return nil, refusal.Damaged.Because("The tar is damaged or cut short.")
		}
		if err := progress.Checkpoint(ctx, progress.Unpacking, start, len(data)); err != nil {
			return nil, err
		}
		// A sparse file's bytes do not stand in one piece, and it can claim any size.
		isRegular := header.Typeflag == tar.TypeReg && header.PAXRecords["GNU.sparse.major"]+header.PAXRecords["GNU.sparse.size"] == ""
		if header.Typeflag == tar.TypeXGlobalHeader {
			header.Name = "." // it is no file, and GNU tar gives it an absolute name
		}
		name, err := c.admit(header.Name, int(header.Size), header.Typeflag == tar.TypeDir || header.Typeflag == incrementalDir, isRegular)
		if err != nil {
			return nil, err
		}
		if end := start + int(header.Size); name != "" && end <= len(data) {
			spelt := path.Clean(header.Name)
			if c.add(File{Path: name, Data: data[start:end:end], Executable: header.Mode&0o100 != 0}) && spellings[name] != spelt {
				return nil, repeatedEntry(name)
			}
			spellings[name] = spelt
		}
	}
}
