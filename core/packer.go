package core

import (
	"iter"
	"slices"

	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/pack"
	"github.com/unbale/unbale/core/progress"
	"github.com/unbale/unbale/core/seal"
)

// A packer returns a draft's file, as yet unsealed. It holds no index or model.
type packer func() ([]byte, error)

func ready(data []byte) packer { return func() ([]byte, error) { return data, nil } }

// packer gives bytes that the bundle does not share, as a sealer or the caller may change them.
func (d *draft) packer() (packer, error) {
	if d.stream != nil {
		return d.stream.gzipper.Finish, nil
	}
	doc, size := d.source.Docs[0], d.source.Size()
	chunks := doc.Chunks()
	var then packer
	switch {
	case d.target.Folder != "": // at once, since an importer limits the zip's own size
		data, err := d.zip()
		return ready(data), err
	case d.target.Sealed && d.source == d.Bundle.source && pack.IsBareGzip(d.deflated):
		then = copier(slices.Values([][]byte{d.deflated}), len(d.deflated))
	case d.target.Sealed || d.Gzip:
		then = func() ([]byte, error) {
			gzipper := pack.NewGzipper(d.ctx, size)
			for chunk := range chunks {
				gzipper.Add(chunk)
			}
			return gzipper.Finish()
		}
	case doc.IsInPieces() || doc == d.Bundle.source.Docs[0]:
		then = copier(chunks, size)
	default:
		then = ready(doc.Bytes())
	}
	return func() ([]byte, error) {
		if err := progress.Checkpoint(d.ctx, progress.Packing, 0, 0); err != nil {
			return nil, err
		}
		return then()
	}, nil
}

func copier(chunks iter.Seq[[]byte], size int) packer {
	return func() ([]byte, error) {
		data := make([]byte, 0, size+seal.Room(size))
		for chunk := range chunks {
			data = append(data, chunk...)
		}
		return data, nil
	}
}

func (d *draft) zip() ([]byte, error) {
	if err := progress.Checkpoint(d.ctx, progress.Packing, 0, 0); err != nil {
		return nil, err
	}
	files := make([]File, len(d.source.Docs))
	for i, doc := range d.source.Docs {
		files[i] = File{Path: d.target.Folder + "/" + doc.Path, Data: doc.Bytes(), Executable: doc.Executable}
	}
	data, err := pack.Zip(d.ctx, files)
	d.upload.PackedSize = len(data)
	d.warnOfSize(format.Upload{PackedSize: len(data)})
	return data, err
}
