package document

import (
	"bytes"
	"sort"
)

// A splicer copies a file around its edits. It carries the index over as it
// goes, so only new text is ever parsed.
type splicer struct {
	from   *Doc
	edits  []edit // those not yet passed, in document order
	data   []byte
	parser *Parser // holds the new index
}

// within returns the edits on the value at and below it.
func (s *splicer) within(at uint32) []edit {
	for len(s.edits) > 0 && s.edits[0].at < at {
		s.edits = s.edits[1:]
	}
	end := at + s.from.nodes[at].size()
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
	first := len(s.parser.nodes)
	switch e, kind := own(edits, at), s.from.nodes[at].kind(); {
	case e.replaced && kind >= Text && (at == 0 || !Nested(e.with).Exists()): // a bad line may be mended into JSON
		start := len(s.data)
		s.data = append(s.data, e.with...)
		s.parser.nodes = append(s.parser.nodes, node{start: uint32(start), end: uint32(len(s.data)), shape: shape(kind, 1)})
	case e.replaced:
		s.fresh(e.with)
	case len(edits) > 0 && (kind == Array || kind == Object):
		s.container(at, edits)
	default:
		s.unchanged(at)
	}
	s.parser.nodes[first].name = name
}

func (s *splicer) fresh(raw []byte) {
	start := len(s.data)
	s.data = append(s.data, raw...)
	if err := s.parser.appendValue(s.data, start, len(s.data)); err != nil {
		panic("document: patched in malformed JSON: " + err.Error())
	}
}

func (s *splicer) unchanged(at uint32) {
	old := s.from.nodes[at]
	shift := uint32(len(s.data)) - old.start // may wrap, and wraps back when added
	s.data = append(s.data, s.from.data[old.start:old.end]...)
	first := len(s.parser.nodes)
	s.parser.nodes = append(s.parser.nodes, s.from.nodes[at:at+old.size()]...)
	moved := s.parser.nodes[first:]
	for i := range moved {
		n := &moved[i]
		n.start += shift
		n.end += shift
		if n.name >= unnumbered {
			n.name += shift
		}
	}
}

func (s *splicer) container(at uint32, edits []edit) {
	old, source := s.from.nodes[at], s.from.data
	bare := at == 0 && s.from.lines
	first, start := len(s.parser.nodes), len(s.data)
	s.parser.nodes = append(s.parser.nodes, node{})
	overridden := s.from.overridden(at, edits)

	cursor := old.start
	if !bare {
		cursor++
	}
	s.data = append(s.data, source[old.start:cursor]...)
	var indent []byte
	written := 0
	separate := func() {
		switch {
		case bare && written > 0:
			s.data = append(s.data, '\n')
		case written > 0:
			s.data = append(append(s.data, ','), indent...)
		case !bare:
			s.data = append(s.data, indent...)
		}
		written++
	}

	for child := at + 1; child < at+old.size(); child += s.from.nodes[child].size() {
		gap := source[cursor:Value{s.from, child}.first()]
		indent, cursor = gap[bytes.IndexByte(gap, ',')+1:], s.from.nodes[child].end
		e := own(s.within(child), child)
		if e.deleted || len(overridden) > 0 && overridden[string(Value{s.from, child}.Name())] > child {
			continue
		}
		separate()
		s.value(child, s.name(child, e))
	}
	for _, patch := range own(edits, at).added {
		separate()
		var name uint32
		if old.kind() == Object {
			name = s.freshName(patch.name)
			s.data = append(s.data, ':')
		}
		added := len(s.parser.nodes)
		s.fresh(patch.with)
		s.parser.nodes[added].name = name
	}

	closing := source[cursor:old.end]
	if written == 0 {
		closing = bytes.TrimSpace(closing)
	}
	s.data = append(s.data, closing...)
	s.parser.nodes[first] = node{0, uint32(start), uint32(len(s.data)), shape(old.kind(), len(s.parser.nodes)-first)}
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
	old := &s.from.nodes[at]
	if old.name == 0 {
		return 0
	}
	member := Value{s.from, at}
	name, rest := old.name, member.first()
	if e.renamed {
		name = s.freshName(e.name)
		rest += uint32(len(member.rawName()))
	} else if !isNumbered(name) {
		name = unnumbered | uint32(len(s.data))
	}
	s.data = append(s.data, s.from.data[rest:old.start]...)
	return name
}

func (s *splicer) freshName(name string) uint32 {
	start := len(s.data)
	s.data = appendQuoted(s.data, name)
	return unnumbered | uint32(start)
}
