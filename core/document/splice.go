package document

import (
	"bytes"
	"sort"
)

// A splicer takes a file over around its edits. It carries the index over as it
// goes, so only new text is ever parsed.
type splicer struct {
	collage
	edits  []edit // those not yet passed, in document order
	nodes  []node
	parser *Parser
}

// within returns the edits on the value at and below it.
func (s *splicer) within(at uint32) []edit {
	for len(s.edits) > 0 && s.edits[0].at < at {
		s.edits = s.edits[1:]
	}
	end := at + s.source.nodes[at].size()
	if len(s.edits) == 0 || s.edits[0].at >= end {
		return nil
	}
	return s.edits[:sort.Search(len(s.edits), func(i int) bool { return s.edits[i].at >= end })]
}

func own(edits []edit, at uint32) edit {
	if len(edits) > 0 && edits[0].at == at {
		return edits[0]
	}
	return edit{}
}

// value writes the value at, whose name has already been written.
func (s *splicer) value(at, name uint32) {
	edits := s.within(at)
	first, old := len(s.nodes), s.source.nodes[at]
	switch e, kind := own(edits, at), old.kind(); {
	case e.replaced && kind >= Text && (at == 0 || !Nested(e.with).Exists()): // a bad line may be mended into JSON
		s.nodes = append(s.nodes, node{start: s.length, end: s.length + uint32(len(e.with)), shape: shape(kind, 1)})
		s.take(e.with)
	case e.replaced && kind == String && e.added != nil:
		s.extended(e)
	case e.replaced:
		s.fresh(e.with)
	case len(edits) > 0 && (kind == Array || kind == Object):
		s.container(at, edits)
	default:
		s.adopt(s.source.nodes[at:at+old.size()], s.length-old.start) // may wrap, and wraps back when added
		s.keep(old.start, old.end)
	}
	s.nodes[first].name = name
}

func (s *splicer) fresh(raw []byte) {
	s.parser.nodes = s.parser.nodes[:0]
	if err := s.parser.appendValue(raw, 0, len(raw)); err != nil {
		panic("document: patched in malformed JSON: " + err.Error())
	}
	s.adopt(s.parser.nodes, s.length)
	s.take(raw)
}

func (s *splicer) extended(e edit) {
	start := s.length
	s.take(e.with)
	for _, patch := range e.added {
		s.take(patch.with)
	}
	s.nodes = append(s.nodes, node{start: start, end: s.length, shape: shape(String, 1)})
}

// adopt adds nodes whose bytes have moved by shift.
func (s *splicer) adopt(nodes []node, shift uint32) {
	first := len(s.nodes)
	s.nodes = append(s.nodes, nodes...)
	moved := s.nodes[first:]
	for i := range moved {
		n := &moved[i]
		n.start += shift
		n.end += shift
		if n.name >= unnumbered {
			n.name += shift
		}
	}
}

// A gap is what stands before a child in the source: perhaps a comma, and then its indent.
type gap struct {
	indent, end uint32
	// separated is set if the usual separator stands just before the indent.
	separated bool
}

func (s *splicer) gapBetween(from, to uint32, bare bool) gap {
	text := s.source.span(from, to)
	if bare {
		return gap{to, to, bytes.HasSuffix(text, []byte("\n"))}
	}
	comma := bytes.IndexByte(text, ',')
	return gap{from + uint32(comma+1), to, comma >= 0}
}

// separate takes the source's own separator where it can, so that neighbours stay one piece.
func (s *splicer) separate(g gap, isFirst, bare bool) {
	switch {
	case isFirst:
	case g.separated:
		g.indent--
	case bare:
		s.write('\n')
	default:
		s.write(',')
	}
	s.keep(g.indent, g.end)
}

func (s *splicer) container(at uint32, edits []edit) {
	source := s.source
	old, bare := source.nodes[at], at == 0 && source.lines
	first, start := len(s.nodes), s.length
	s.nodes = append(s.nodes, node{})
	isEmpty := func() bool { return len(s.nodes) == first+1 }
	overridden := source.overridden(at, edits)

	cursor := old.start
	if !bare {
		cursor++
	}
	s.keep(old.start, cursor)
	var latest gap
	for child := at + 1; child < at+old.size(); child += source.nodes[child].size() {
		latest, cursor = s.gapBetween(cursor, Value{source, child}.first(), bare), source.nodes[child].end
		e := own(s.within(child), child)
		if e.deleted || len(overridden) > 0 && overridden[string(Value{source, child}.Name())] > child {
			continue
		}
		s.separate(latest, isEmpty(), bare)
		s.value(child, s.name(child, e))
	}
	for _, patch := range own(edits, at).added {
		s.separate(latest, isEmpty(), bare)
		var name uint32
		if old.kind() == Object {
			name = s.freshName(patch.name)
			s.write(':')
		}
		added := len(s.nodes)
		s.fresh(patch.with)
		s.nodes[added].name = name
	}

	if isEmpty() {
		s.write(bytes.TrimSpace(source.span(cursor, old.end))...)
	} else {
		s.keep(cursor, old.end)
	}
	s.nodes[first] = node{0, start, s.length, shape(old.kind(), len(s.nodes)-first)}
}

// overridden maps the name of each edited member to its last edited position.
// Earlier members of that name are dropped: no importer reads them, and they
// would bring back what the edit removed.
func (d *Doc) overridden(at uint32, edits []edit) map[string]uint32 {
	var last map[string]uint32
	for member := range (Value{d, at}).Members() {
		for len(edits) > 0 && edits[0].at < member.at {
			edits = edits[1:]
		}
		if len(edits) == 0 {
			break
		}
		if member.Contains(Value{d, edits[0].at}) {
			if last == nil {
				last = map[string]uint32{}
			}
			last[string(member.Name())] = member.at
		}
	}
	return last
}

// name writes a member's name and colon, and returns the field for its node.
func (s *splicer) name(at uint32, e edit) uint32 {
	old := &s.source.nodes[at]
	if old.name == 0 {
		return 0
	}
	member := Value{s.source, at}
	name, rest := old.name, member.first()
	if e.renamed {
		name = s.freshName(e.name)
		rest += uint32(len(member.rawName()))
	} else if !isNumbered(name) {
		name = unnumbered | s.length
	}
	s.keep(rest, old.start)
	return name
}

func (s *splicer) freshName(name string) uint32 {
	start := s.length
	s.write(Quote(name)...)
	return unnumbered | start
}
