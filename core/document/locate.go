package document

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A Place is where a value stands, for people.
type Place struct {
	File string `json:"file"`
	// Path is such as "entities.3.id"; it is empty for a whole file.
	Path string `json:"path"`
	Line int    `json:"line"`
}

// In returns the value at the place or, if there is none, the nearest around it.
func (p Place) In(docs []*Doc) Value {
	at := slices.IndexFunc(docs, func(doc *Doc) bool { return doc.Path == p.File })
	if at < 0 {
		return Value{}
	}
	v := docs[at].Root()
	for step := range strings.SplitSeq(p.Path, ".") {
		next := v.Get(step)
		if position, err := strconv.Atoi(step); err == nil {
			for element := range v.Elements() {
				if position--; position == -1 {
					next = element
				}
			}
		}
		if !next.Exists() {
			break
		}
		v = next
	}
	return v
}

// String joins the file and the path.
func (p Place) String() string {
	if p.File == "" || p.Path == "" {
		return p.File + p.Path
	}
	return p.File + ":" + p.Path
}

// Pattern is the place with * for each position, which stays true when records
// come and go.
func (p Place) Pattern() string {
	parts := strings.Split(p.Path, ".")
	for i, part := range parts {
		if part != "" && strings.Trim(part, "0123456789") == "" {
			parts[i] = "*"
		}
	}
	return Place{File: p.File, Path: strings.Join(parts, ".")}.String()
}

// Places locates many values in one pass over their files.
func Places(values []Value) []Place { return locate(values, false) }

// PlacesWithLines is [Places] with line numbers, which cost a read of the bytes.
func PlacesWithLines(values []Value) []Place { return locate(values, true) }

// Place locates one value. Use [Places] for many.
func (v Value) Place() Place { return Places([]Value{v})[0] }

func locate(values []Value, withLines bool) []Place {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(values[a].at, values[b].at) })

	places := make([]Place, len(values))
	cursors := map[*Doc]*cursor{}
	for _, i := range order {
		v := values[i]
		if !v.Exists() {
			continue
		}
		if cursors[v.doc] == nil {
			cursors[v.doc] = &cursor{doc: v.doc, line: 1}
		}
		c := cursors[v.doc]
		c.advance(v)
		places[i] = Place{File: v.doc.Path, Path: c.path()}
		if withLines {
			places[i].Line = c.lineOf(v)
		}
	}
	return places
}

// A cursor is a path from the root that only moves forward.
type cursor struct {
	doc    *Doc
	steps  []step
	line   int
	offset uint32
}

type step struct {
	Value
	position int
}

func (c *cursor) advance(target Value) {
	parent := Value{c.doc, 0}
	depth := 0
	for ; parent != target; depth++ {
		if depth == len(c.steps) {
			c.steps = append(c.steps, step{Value: Value{c.doc, parent.at + 1}})
		}
		s := &c.steps[depth]
		for !s.Contains(target) {
			s.at += s.node().size()
			s.position++
			c.steps = c.steps[:depth+1]
		}
		parent = s.Value
	}
	c.steps = c.steps[:depth]
}

func (c *cursor) path() string {
	const longestName = 80 // a name can be any length, and a path is for reading
	parts := make([]string, len(c.steps))
	for i, s := range c.steps {
		switch name := s.Name(); {
		case s.node().name == 0:
			parts[i] = strconv.Itoa(s.position)
		case len(name) > longestName:
			parts[i] = "…"
		default:
			parts[i] = string(name)
		}
	}
	return strings.Join(parts, ".")
}

func (c *cursor) lineOf(v Value) int {
	if !c.doc.spaced && !c.doc.lines {
		return 1
	}
	start, _ := v.bounds()
	for part := range c.doc.parts(c.offset, start) {
		c.line += bytes.Count(part, []byte("\n"))
	}
	c.offset = start
	return c.line
}
