package agent

import (
	"path"
	"slices"
	"strings"

	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/report"
)

// A Leftover explains values that no writer takes, by where they stand.
type Leftover struct {
	// Pattern is a path such as "agents.*.tags", where * is any position or
	// name. In a package it begins with a pattern for the file and a colon.
	Pattern string
	Why     *Loss
}

// Bookkeeping is the loss of what means nothing outside its own file.
var Bookkeeping = &Loss{"bookkeeping", "Ids, links between records, timestamps and repeated copies serve only the source file; the new one has its own."}

var (
	unknownFields = &Loss{"fields", "The target has no place for these fields."}
	unknownFiles  = &Loss{"files", "The target has no place for these files."}
)

// Leftovers lists patterns that share a reason.
func Leftovers(why *Loss, patterns ...string) []Leftover {
	leftovers := make([]Leftover, len(patterns))
	for i, pattern := range patterns {
		leftovers[i] = Leftover{pattern, why}
	}
	return leftovers
}

// A mark says what became of a value: nothing known, taken, or dropped under
// the report item at mark-firstBlame.
type mark uint8

const (
	taken      mark = 1
	firstBlame mark = 2
)

// A ledger holds one mark for each value in the source.
type ledger struct {
	marks  map[*document.Doc][]mark
	blames []*report.Item
	// Nearly every call is about the same file as the one before.
	lastDoc   *document.Doc
	lastMarks []mark
}

func (l *ledger) of(doc *document.Doc) []mark {
	if doc != l.lastDoc {
		if l.marks == nil {
			l.marks = map[*document.Doc][]mark{}
		}
		if l.marks[doc] == nil {
			l.marks[doc] = make([]mark, doc.Root().Size())
		}
		l.lastDoc, l.lastMarks = doc, l.marks[doc]
	}
	return l.lastMarks
}

func (l *ledger) mark(v document.Value, m mark) { l.of(v.Doc())[v.Ordinal()] = m }

func (l *ledger) blame(v document.Value, item *report.Item) {
	at := slices.Index(l.blames, item)
	if at < 0 {
		at, l.blames = len(l.blames), append(l.blames, item)
	}
	// Reasons are constants, so there are far fewer than a mark can number.
	if v.Exists() && at < 256-int(firstBlame) {
		l.mark(v, firstBlame+mark(at))
	}
}

// Account completes the report once the writer is done: every value in docs
// that it did not take is reported as dropped, with its place and a reason.
func (c *Conversion) Account(bundle *Bundle, docs []*document.Doc, leftovers []Leftover) {
	c.Change("text", c.mended, "A NUL, half of a surrogate pair or invalid UTF-8, which databases refuse, was replaced by U+FFFD.")
	for _, aside := range slices.Concat(c.Asides, bundle.Asides) {
		c.DropValues(aside.Why.Kind, aside.Why.Reason, aside.Source).Name(aside.Name.Peek())
	}
	c.dropOtherAgents(bundle)
	for _, warning := range c.Warnings {
		c.Report.Warn("%s", warning)
	}

	audit := audit{Conversion: c, roots: map[string]*trail{}}
	for _, doc := range docs {
		audit.marks = c.ledger.of(doc)
		audit.visit(doc.Root(), audit.root(doc, leftovers))
	}
}

func (c *Conversion) dropOtherAgents(bundle *Bundle) {
	if len(bundle.Agents) == 1 {
		return
	}
	shareable, shared := []Kind{Memories, Documents, Skills, Tools}, map[document.Value]bool{}
	for _, kind := range shareable {
		for i := range c.Positions(kind) {
			shared[c.Entry(kind, i).Source] = true
		}
	}
	for _, other := range bundle.Agents {
		if other.Source == c.Source {
			continue
		}
		var sources []document.Value
		for _, kind := range shareable {
			for i := range other.Positions(kind) {
				if source := other.Entry(kind, i).Source; !shared[source] {
					sources = append(sources, source)
				}
			}
		}
		c.DropValues("agents", "The output holds one agent; this one goes, with what only it uses.",
			append(sources, other.Source)...).Name(other.Name.Peek())
	}
}

// A trail is a path with its positions left out. All the values at one trail
// share a verdict, so it is reached once however many records there are.
type trail struct {
	name, path string
	children   []*trail
	next       int // where the next look-up starts: records repeat their order
	// pending are the patterns that match so far, less what they have matched.
	pending []pendingPattern
	why     *Loss
	item    *report.Item
	blamed  mark
}

type pendingPattern struct {
	rest []string
	why  *Loss
}

// Beyond this many names an object is a map, and its names are data.
const widestTrail = 96

func (t *trail) child(name []byte) *trail {
	for range t.children {
		if t.next == len(t.children) {
			t.next = 0
		}
		child := t.children[t.next]
		t.next++
		if child.name == string(name) {
			return child
		}
	}
	if len(t.children) >= widestTrail && string(name) != "*" {
		return t.child(anyName)
	}
	child := &trail{name: string(name), path: t.path + string(name)}
	if t.name != "" {
		child.path = t.path + "." + string(name)
	}
	for _, pattern := range t.pending {
		if pattern.rest[0] == "*" || pattern.rest[0] == child.name {
			child.expect(pattern.rest[1:], pattern.why)
		}
	}
	t.children = append(t.children, child)
	return child
}

func (t *trail) expect(rest []string, why *Loss) {
	if len(rest) > 0 {
		t.pending = append(t.pending, pendingPattern{rest, why})
	} else if t.why == nil {
		t.why = why
	}
}

var anyName = []byte("*")

type audit struct {
	*Conversion
	marks []mark
	roots map[string]*trail
}

func (a *audit) root(doc *document.Doc, leftovers []Leftover) *trail {
	file := doc.Path
	if doc.IsLines() {
		file = path.Join(path.Dir(file), "*"+path.Ext(file))
	}
	if a.roots[file] != nil {
		return a.roots[file]
	}
	root := &trail{}
	if file != "" {
		root.path = file + ":"
	}
	for _, leftover := range leftovers {
		files, inner, inPackage := strings.Cut(leftover.Pattern, ":")
		if !inPackage {
			files, inner = "", files
		}
		folder, isFolder := strings.CutSuffix(files, "**")
		if matched, _ := path.Match(files, file); matched || isFolder && strings.HasPrefix(file, folder) {
			root.expect(strings.FieldsFunc(inner, func(r rune) bool { return r == '.' }), leftover.Why)
		}
	}
	a.roots[file] = root
	return root
}

func (a *audit) visit(v document.Value, t *trail) {
	m := a.marks[v.Ordinal()]
	switch {
	case m == taken:
	case m >= firstBlame:
		if t.blamed != m {
			t.blamed = m
			a.ledger.blames[m-firstBlame].Path(strings.TrimSuffix(t.path, ":"))
		}
	case v.IsEmpty():
	case v.Size() == 1 || t.why != nil && a.untouched(v):
		a.count(v, t)
	default:
		for name, child := range v.Named() {
			if a.marks[child.Ordinal()] == taken {
				continue
			}
			if len(name) == 0 {
				name = anyName
			}
			next := t.child(name)
			if next.why == nil {
				next.why = t.why
			}
			a.visit(child, next)
		}
	}
}

func (a *audit) untouched(v document.Value) bool {
	return !slices.ContainsFunc(a.marks[v.Ordinal():v.Ordinal()+v.Size()], func(m mark) bool { return m != 0 })
}

func (a *audit) count(v document.Value, t *trail) {
	if t.item != nil {
		t.item.Count++
		return
	}
	why := t.why
	switch {
	case why != nil:
	case v.Ordinal() == 0:
		why = unknownFiles
	default:
		why = unknownFields
	}
	t.item = a.Report.Add(why.Kind, report.Dropped, 1, why.Reason).Path(strings.TrimSuffix(t.path, ":"))
}
