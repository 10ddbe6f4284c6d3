package document

import "slices"

const blockSize = 256 * pageSize

// blocks hold the nodes of a file that is being parsed. One array would have to be
// copied whenever it filled, and would leave its old self behind.
type blocks struct {
	full [][]node
	last []node
}

func (b *blocks) count() uint32 { return uint32(len(b.full)*blockSize + len(b.last)) }

func (b *blocks) at(position uint32) *node {
	if block := int(position / blockSize); block < len(b.full) {
		return &b.full[block][position%blockSize]
	}
	return &b.last[position%blockSize]
}

// grow makes room in the last block, for about so many nodes and never more than most.
func (b *blocks) grow(about, most int) {
	if len(b.last) == blockSize {
		b.full, b.last = append(b.full, b.last), nil
	}
	have := len(b.last)
	most = min(most, blockSize-have)
	grown := slices.Grow(b.last, min(about, most))
	b.last = grown[:have:min(cap(grown), have+most)]
}

func (b *blocks) truncate(count uint32) {
	if block := int(count / blockSize); block < len(b.full) {
		b.full, b.last = b.full[:block], b.full[block]
	}
	b.last = b.last[:int(count)-len(b.full)*blockSize]
}

func (b *blocks) pages() []page {
	pages := make([]page, 0, b.count()/pageSize+1)
	for _, block := range b.full {
		pages = appendPages(pages, block)
	}
	return appendPages(pages, b.last)
}
