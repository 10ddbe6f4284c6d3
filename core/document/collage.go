package document

// shortestShared is the least that is worth a piece of its own. Tests lower it.
var shortestShared = 256

// A collage puts a file together from spans of another and from new bytes.
type collage struct {
	source *Doc
	// shares is unset where nearly all would be copied anyway: the file is then one array.
	shares bool
	pieces []piece
	// own holds what was copied since the last piece.
	own []byte
	// The source between these offsets comes next, and may yet grow longer.
	from, to uint32
	length   uint32
}

func newCollage(source *Doc, patches, size int) collage {
	copied := min(2*patches, size/shortestShared) * shortestShared // about, in and around the patches
	if copied >= size/2 || size < shortestShared {
		return collage{source: source, own: make([]byte, 0, size)}
	}
	return collage{source: source, shares: true, own: make([]byte, 0, copied)}
}

func (c *collage) keep(from, to uint32) {
	if from == to {
		return
	}
	if from != c.to {
		c.settle()
		c.from = from
	}
	c.to, c.length = to, c.length+to-from
}

func (c *collage) write(text ...byte) {
	c.settle()
	c.own, c.length = append(c.own, text...), c.length+uint32(len(text))
}

// take is write for text that will never change.
func (c *collage) take(text []byte) {
	if !c.shares || len(text) < shortestShared {
		c.write(text...)
		return
	}
	c.settle()
	c.cut()
	c.add(text)
	c.length += uint32(len(text))
}

// cut makes a piece of what was copied.
func (c *collage) cut() {
	c.add(c.own)
	c.own = c.own[len(c.own):]
}

func (c *collage) settle() {
	if c.from == c.to {
		return
	}
	switch {
	case int(c.to-c.from) < shortestShared:
		c.own = append(c.own, c.source.span(c.from, c.to)...)
	case c.shares:
		c.cut()
		for part := range c.source.parts(c.from, c.to) {
			c.add(part)
		}
	default:
		for part := range c.source.parts(c.from, c.to) {
			c.own = append(c.own, part...)
		}
	}
	c.from = c.to
}

func (c *collage) add(bytes []byte) {
	var start uint32
	if len(c.pieces) > 0 {
		start = c.pieces[len(c.pieces)-1].end()
	}
	if len(bytes) > 0 {
		c.pieces = append(c.pieces, piece{start, bytes})
	}
}

// finish returns the file either whole or in pieces.
func (c *collage) finish() ([]byte, []piece) {
	if c.settle(); c.pieces == nil {
		return c.own, nil
	}
	c.cut()
	return nil, c.pieces
}
