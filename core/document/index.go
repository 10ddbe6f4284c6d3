package document

// A node is one value in a Doc's index. Nodes are stored in document order, so
// a container's descendants follow it. At 16 bytes and without pointers, the
// index is about half the size of typical JSON and costs the collector nothing.
type node struct {
	// name is a member's number in the vocabulary, or is [unnumbered]; 0 for
	// other values.
	name uint32
	// offset is where the value starts, once its page's shift is added.
	offset, length uint32
	// shape is the number of nodes in this subtree, above the Kind.
	shape uint32
}

const kindBits = 4

func shape(kind Kind, size int) uint32 { return uint32(size)<<kindBits | uint32(kind) }

func (n *node) kind() Kind   { return Kind(n.shape & (1<<kindBits - 1)) }
func (n *node) size() uint32 { return n.shape >> kindBits }

const pageSize = 256

// The index is read in pages, so that a patched file can share those without a patch.
type page struct {
	// nodes may go on into later pages, for as long as those are of the same array and shift.
	nodes []node
	// shift is how far the bytes have moved. It may wrap, and wraps back when added.
	shift uint32
}

func appendPages(pages []page, nodes []node) []page {
	for first := 0; first < len(nodes); first += pageSize {
		pages = append(pages, page{nodes: nodes[first:]})
	}
	return pages
}

// onlyValue is the index of a file that is not JSON.
func onlyValue(kind Kind, content []byte) []page {
	return appendPages(nil, []node{{length: uint32(len(content)), shape: shape(kind, 1)}})
}

func (v Value) node() *node { return &v.doc.pages[v.at/pageSize].nodes[v.at%pageSize] }

func (v Value) bounds() (start, end uint32) {
	p := &v.doc.pages[v.at/pageSize]
	n := &p.nodes[v.at%pageSize]
	return n.offset + p.shift, n.offset + p.shift + n.length
}

// A pager is to the index what a [collage] is to the bytes.
type pager struct {
	source []page
	pages  []page
	// own is the last page, while it is being filled.
	own []node
	// The source's nodes between these positions come next, moved by shift.
	from, to, shift uint32
	count           uint32
}

func (p *pager) keep(from, to, shift uint32) {
	if from != p.to || shift != p.shift {
		p.settle()
		p.from, p.shift = from, shift
	}
	p.to, p.count = to, p.count+to-from
}

func (p *pager) write(shift uint32, nodes ...node) {
	p.settle()
	p.count += uint32(len(nodes))
	for len(nodes) > 0 {
		nodes = nodes[p.fill(nodes, shift):]
	}
}

// written returns a node that came by [pager.write].
func (p *pager) written(at uint32) *node {
	if int(at/pageSize) == len(p.pages) {
		return &p.own[at%pageSize]
	}
	return &p.pages[at/pageSize].nodes[at%pageSize]
}

func (p *pager) settle() {
	for p.from < p.to {
		source := p.source[p.from/pageSize]
		run, shift := source.nodes[p.from%pageSize:], source.shift+p.shift
		if run = run[:min(len(run), int(p.to-p.from))]; len(p.own) == 0 && len(run) >= pageSize {
			p.pages, p.from = append(p.pages, page{run, shift}), p.from+pageSize
		} else {
			p.from += uint32(p.fill(run, shift))
		}
	}
}

// fill copies as many nodes as the last page has room for.
func (p *pager) fill(nodes []node, shift uint32) (copied int) {
	if p.own == nil && p.pages != nil { // most files never fill their first page
		p.own = make([]node, 0, pageSize)
	}
	copied = min(len(nodes), pageSize-len(p.own))
	for _, n := range nodes[:copied] {
		n.offset += shift
		p.own = append(p.own, n)
	}
	if len(p.own) == pageSize {
		p.pages, p.own = append(p.pages, page{nodes: p.own}), nil
	}
	return copied
}

func (p *pager) finish() []page {
	p.settle()
	return appendPages(p.pages, p.own)
}
