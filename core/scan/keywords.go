package scan

import (
	"bytes"
	"encoding/binary"
	"strings"
)

// keywords finds many strings at once, in any letter case. Each is filed under
// the hash of three of its bytes, so ordinary text costs one table look-up a
// byte however many there are. Regular expressions alone take a hundred times that.
type keywords[T any] struct {
	filed   *[1 << 16]uint8
	buckets map[uint16][]keyword[T]
}

type keyword[T any] struct {
	text    []byte
	offset  int // of the three bytes
	payload T
}

const (
	gram     = 3
	caseBits = 0x2020202020202020
	// The shift drops all but three bytes from the product.
	spread = 0x9e3779 << 40
)

func hashOf(folded uint64) uint16 { return uint16(folded * spread >> 48) }

func hashAt(text []byte, at int) uint16 {
	return hashOf(uint64(text[at]) | uint64(text[at+1])<<8 | uint64(text[at+2])<<16 | caseBits)
}

func newKeywords[T any]() *keywords[T] {
	return &keywords[T]{filed: new([1 << 16]uint8), buckets: map[uint16][]keyword[T]{}}
}

// add files a keyword under those of its bytes that are least often met, and
// returns how many now share them.
func (k *keywords[T]) add(word string, payload T) (crowd int) {
	const commonFirst, considered = " etaoinsrhldcumfpgwybvk", 64
	text := []byte(word)
	best, lowest := 0, int(^uint(0)>>1)
	for at := range min(len(text)-gram+1, considered) {
		cost := len(k.buckets[hashAt(text, at)]) * len(commonFirst) / 2
		for _, b := range text[at : at+gram] {
			if rank := strings.IndexByte(commonFirst, b|0x20); rank >= 0 {
				cost += len(commonFirst) - rank
			}
		}
		if cost < lowest {
			best, lowest = at, cost
		}
	}
	hash := hashAt(text, best)
	k.filed[hash] = 1
	k.buckets[hash] = append(k.buckets[hash], keyword[T]{text, best, payload})
	return len(k.buckets[hash])
}

// find calls found for each keyword in text, until that returns false.
func (k *keywords[T]) find(text []byte, found func(payload T, start, end int) bool) {
	const step = 8 - gram + 1
	for at := 0; at+gram <= len(text); {
		at = k.skip(text, at)
		for stop := min(at+step, len(text)-gram+1); at < stop; at++ {
			hash := hashAt(text, at)
			if k.filed[hash] == 0 {
				continue
			}
			for _, word := range k.buckets[hash] {
				start := at - word.offset
				end := start + len(word.text)
				if start >= 0 && end <= len(text) && bytes.EqualFold(text[start:end], word.text) && !found(word.payload, start, end) {
					return
				}
			}
		}
	}
}

// nextUnbroken returns the next of the positions from at, stride apart, at which
// eight bytes have no space, or -1. A run of stride+7 bytes without one cannot
// be missed, and prose seldom stops it.
func nextUnbroken(text []byte, at, stride int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; at+8 <= len(text); at += stride {
		if w := binary.LittleEndian.Uint64(text[at:]) ^ ones*' '; (w-ones)&^w&highs == 0 {
			return at
		}
	}
	return -1
}

// skip passes over text in which nothing is filed, six positions to a branch.
func (k *keywords[T]) skip(text []byte, at int) int {
	filed := k.filed
	for ; at+8 <= len(text); at += 6 {
		w := binary.LittleEndian.Uint64(text[at:]) | caseBits
		if filed[hashOf(w)]|filed[hashOf(w>>8)]|filed[hashOf(w>>16)]|filed[hashOf(w>>24)]|filed[hashOf(w>>32)]|filed[hashOf(w>>40)] != 0 {
			break
		}
	}
	return at
}
