package document

import (
	"bytes"
	"sort"
)

// A splicer takes a file over around its edits. It carries the index over as it
// goes, so only new text is ever parsed.
type splicer struct {
	collage
	index  pager
	edits  []edit // those not yet passed, in document order
	parser *Parser
}

// within returns the edits on a value and below it.
func (s *splicer) within(v Value) []edit {
	for len(s.edits) > 0 && s.edits[0].at < v.at {
		s.edits = s.edits[1:]
	}
	end := v.at + v.node().size()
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

// value writes a value whose name has already been written.
func (s *splicer) value(v Value, name uint32) {
	edits, old := s.within(v), v.node()
	switch e, kind := own(edits, v.at), old.kind(); {
	case e.replaced && kind >= Text && (v.at == 0 || !Nested(e.with).Exists()), // a bad line may be mended into JSON
		e.replaced && kind == String && e.added != nil:
		s.text(e, kind, name)
	case e.replaced:
		s.fresh(e.with, name)
	case len(edits) > 0 && (kind == Array || kind == Object):
		s.container(v, edits, name)
	default:
		start, end := v.bounds()
		if name == old.name {
			s.index.keep(v.at, v.at+old.size(), s.length-start)
		} else {
			s.index.write(s.length, node{name, 0, old.length, old.shape})
			s.index.keep(v.at+1, v.at+old.size(), s.length-start)
		}
		s.keep(start, end)
	}
}

// text writes a replacement that needs no parsing.
func (s *splicer) text(e edit, kind Kind, name uint32) {
	start := s.length
	s.take(e.with)
	for _, patch := range e.added {
		s.take(patch.with)
	}
	s.index.write(start, node{name, 0, s.length - start, shape(kind, 1)})
}

func (s *splicer) fresh(raw []byte, name uint32) {
	nodes := &s.parser.nodes
	nodes.truncate(0)
	if err := s.parser.appendValue(raw, 0, len(raw)); err != nil {
		panic("document: patched in malformed JSON: " + err.Error())
	}
	root := nodes.at(0)
	if root.name = name; name != 0 && root.offset > 0 { // space before the value moves it from its name
		root.name = unnumbered | (s.source.nameLength(name) + root.offset)
	}
	for _, block := range nodes.full {
		s.index.write(s.length, block...)
	}
	s.index.write(s.length, nodes.last...)
	s.take(raw)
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

func (s *splicer) container(v Value, edits []edit, name uint32) {
	bare, first, start := v.at == 0 && s.source.lines, s.index.count, s.length
	s.index.write(0, node{})
	isEmpty := func() bool { return s.index.count == first+1 }
	overridden := overridden(v, edits)

	cursor, end := v.bounds()
	if !bare {
		s.keep(cursor, cursor+1)
		cursor++
	}
	var latest gap
	for child := range v.Children() {
		latest = s.gapBetween(cursor, child.first(), bare)
		_, cursor = child.bounds()
		e := own(s.within(child), child.at)
		if e.deleted || len(overridden) > 0 && overridden[string(child.Name())] > child.at {
			continue
		}
		s.separate(latest, isEmpty(), bare)
		s.value(child, s.name(child, e))
	}
	for _, patch := range own(edits, v.at).added {
		s.separate(latest, isEmpty(), bare)
		var name uint32
		if v.Kind() == Object {
			quoted := append(Quote(patch.name), ':')
			s.write(quoted...)
			name = unnumbered | uint32(len(quoted))
		}
		s.fresh(patch.with, name)
	}

	if isEmpty() {
		s.write(bytes.TrimSpace(s.source.span(cursor, end))...)
	} else {
		s.keep(cursor, end)
	}
	*s.index.written(first) = node{name, start, s.length - start, shape(v.Kind(), int(s.index.count-first))}
}

// overridden maps the name of each edited member to its last edited position.
// Earlier members of that name are dropped: no importer reads them, and they
// would bring back what the edit removed.
func overridden(object Value, edits []edit) map[string]uint32 {
	var last map[string]uint32
	for member := range object.Members() {
		for len(edits) > 0 && edits[0].at < member.at {
			edits = edits[1:]
		}
		if len(edits) == 0 {
			break
		}
		if member.Contains(Value{object.doc, edits[0].at}) {
			if last == nil {
				last = map[string]uint32{}
			}
			last[string(member.Name())] = member.at
		}
	}
	return last
}

// name writes a member's name and colon, and returns the field for its node.
func (s *splicer) name(member Value, e edit) uint32 {
	start, _ := member.bounds()
	if name := member.node().name; name == 0 || !e.renamed {
		s.keep(member.first(), start)
		return name
	}
	before := s.length
	s.write(Quote(e.name)...)
	s.keep(member.first()+uint32(len(member.rawName())), start)
	return unnumbered | (s.length - before)
}
