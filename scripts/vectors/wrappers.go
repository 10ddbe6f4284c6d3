package main

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/binary"
	"slices"
)

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	must(writer.Write(data))
	check(writer.Close())
	return out.Bytes()
}

// inBlocks is gzip of so many stored blocks, all empty but the last.
func inBlocks(text string, blocks int) []byte {
	const headerSize, trailerSize = 10, 8
	usual, size := gzipped([]byte(text)), byte(len(text))
	return slices.Concat(usual[:headerSize], bytes.Repeat([]byte{0, 0, 0, 0xff, 0xff}, blocks-1),
		[]byte{1, size, 0, ^size, 0xff}, []byte(text), usual[len(usual)-trailerSize:])
}

// sealed is Eliza's container, with a fixed salt and nonce so that it repeats.
func sealed(password string, rounds int, content []byte) []byte {
	salt, nonce := make([]byte, 32), make([]byte, 12)
	gcm := must(cipher.NewGCM(must(aes.NewCipher(must(pbkdf2.Key(sha256.New, password, salt, rounds, 32))))))
	body := gcm.Seal(nil, nonce, content, nil) //nolint:gosec // a public vector
	return slices.Concat(binary.BigEndian.AppendUint32([]byte("ELIZA_AGENT_V1\n"), uint32(rounds)), salt, nonce, body[len(content):], body[:len(content)])
}

// zipped stores each name with the same short text, and lets change edit the headers.
func zipped(change func(*zip.FileHeader), names ...string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range names {
		const text, checksum = "hello", 0x3610a686
		header := &zip.FileHeader{Name: name, CRC32: checksum, CompressedSize64: uint64(len(text)), UncompressedSize64: uint64(len(text))}
		if change != nil {
			change(header)
		}
		must(must(archive.CreateRaw(header)).Write([]byte(text)))
	}
	check(archive.Close())
	return out.Bytes()
}

func replaced(data []byte, old, with string) []byte {
	return bytes.Replace(data, []byte(old), []byte(with), 1)
}

// patched overwrites bytes at an offset from the last place where marker stands.
func patched(data []byte, marker string, offset int, with ...byte) []byte {
	data = bytes.Clone(data)
	copy(data[bytes.LastIndex(data, []byte(marker))+offset:], with)
	return data
}
