package scan

import (
	"bytes"
	"context"
	"encoding/base64"
	"maps"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/progress"
)

// A judge is shown each hit among all those in its text, and says whether it goes.
type judge func(text []byte, hits []hit, i int) (remove bool)

// JSON within JSON is followed this deep; past it, text is searched as text.
const deepestNesting = 8

// A search is one walk over all the text of an archive.
type search struct {
	*Scanner
	ctx   context.Context
	rules *ruleSet
	// values finds the secrets in known, as they stood when the walk began.
	values  *valueSet
	known   map[string]string
	learned bool
	recent  *harmlessTexts
	// suspect sets suspected. It is made once, not for each of a million strings.
	suspect   sink
	suspected bool
	judge     judge
	err       error

	// trail is the way to the current value; host is the end of it in the
	// archive's own file, around any nested JSON.
	trail      []document.Value
	host       document.Value
	nesting    int
	unset      map[document.Value]bool
	unsearched []unsearchedValue

	done, total, checked, costlyChecks, leads, mostLeads int
}

type unsearchedValue struct {
	value  document.Value
	reason string
}

func (s *Scanner) newSearch(ctx context.Context, rules *ruleSet) *search {
	found := &search{Scanner: s, ctx: ctx, rules: rules, known: maps.Clone(s.known), unset: map[document.Value]bool{}, mostLeads: s.limits.Leads()}
	found.suspect = sink{found: func(hit) { found.suspected = true }, spend: found.spend}
	for _, object := range s.hints.Unset {
		found.unset[object] = true
	}
	for _, doc := range s.docs {
		found.total += doc.Length()
	}
	return found
}

func (s *search) learnValues() (err error) {
	s.values, err = newValueSet(s.known)
	s.recent = &harmlessTexts{}
	return err
}

// learn notes a secret that only its surroundings gave away, so that it is
// also found where it stands alone.
func (s *search) learn(secret []byte, name string) {
	if _, known := s.known[string(secret)]; !known && !isOrdinary(secret) {
		s.known[string(secret)], s.learned = name, true
	}
}

// run walks the archive, and once more if that taught it new secrets.
func (s *search) run(newJudge func() judge) (patches []document.Patch, err error) {
	for walk := 0; walk == 0 || walk == 1 && s.learned; walk++ {
		if err := s.learnValues(); err != nil {
			return nil, err
		}
		s.judge, s.unsearched, s.done, s.checked, s.costlyChecks, s.leads, patches = newJudge(), nil, 0, 0, 0, 0, nil
		for _, doc := range s.docs {
			s.host, s.trail = doc.Root(), append(s.trail[:0], doc.Root())
			if path, changed := s.clean([]byte(doc.Path)); changed {
				patches = append(patches, document.Rename(doc.Root(), string(path)))
			}
			s.trail = s.trail[:0]
			patches = s.visit(doc.Root(), s.fields, patches)
		}
		patches = s.visitPieces(patches)
		if s.err != nil {
			return nil, s.err
		}
	}
	return patches, nil
}

func (s *search) visit(v document.Value, fields *fieldSet, patches []document.Patch) []document.Patch {
	s.trail = append(s.trail, v)
	if v.Size() == 1 {
		patches = s.visitLeaf(v, fields, patches)
	}
	for child := range v.Children() {
		if s.err != nil {
			break
		}
		namesFile := false
		if !s.recent.names.Has(child) {
			name := child.Name()
			namesFile = mayNameFile(name)
			if len(name) >= shortestFind && !s.recent.has(name) && s.recent.unless(name, mayBeNested(name) || s.suspects(name)) {
				patches = s.visitName(child, patches)
			} else if !namesFile {
				s.recent.names.Add(child)
			}
		}
		// Most values are numbers, ids and short words, with nothing to find.
		if kind := child.Kind(); kind > document.String || kind == document.String && (fields.has(child) || s.isWorthReading(child.Raw()) || namesFile) {
			patches = s.visit(child, fields, patches)
		}
	}
	s.trail = s.trail[:len(s.trail)-1]
	return patches
}

// isWorthReading tests a string as it stands in its file, escapes and all.
func (s *search) isWorthReading(quoted []byte) bool {
	text := quoted[1 : len(quoted)-1]
	s.advance(len(text))
	if len(text) < shortestFind || s.recent.has(text) || s.values == nil && isUUID(text) {
		return false
	}
	return s.recent.unless(text, mayBeNested(text) || s.suspects(text))
}

func mayBeNested(text []byte) bool {
	at := escapedSpace.span(text, 0, 16)
	return at < len(text) && (text[at] == '{' || text[at] == '[') || text[0] == 'd' && bytes.HasPrefix(text, []byte("data:"))
}

// mayNameFile picks out the members whose text is a file in base64, or a .env.
func mayNameFile(name []byte) bool {
	return len(name) >= len(".env") && (name[0] == '.' || name[len(name)-len(".env")] == '.' || string(name) == "base64" || string(name) == "data")
}

var escapedSpace = alphabetOf(` \nrt`)

// harmlessTexts remembers names and short values in which nothing was found.
// Every record repeats the same few.
type harmlessTexts struct {
	names  document.NameSet
	values [256][]byte
}

const longestRemembered = 32

func slotOf(text []byte) byte { return byte(len(text))*37 + text[0]*11 + text[2]*5 + text[len(text)-2] }

func (h *harmlessTexts) has(text []byte) bool { return string(h.values[slotOf(text)]) == string(text) }

// unless remembers text unless it is suspect, which it passes on.
func (h *harmlessTexts) unless(text []byte, suspect bool) bool {
	if !suspect && len(text) <= longestRemembered {
		h.values[slotOf(text)] = text
	}
	return suspect
}

func (s *search) advance(size int) {
	if s.done += size; s.done-s.checked >= progress.Stride && s.err == nil {
		s.checked = s.done
		s.err = progress.Checkpoint(s.ctx, progress.Scanning, min(s.done, s.total), s.total)
	}
}

func (s *search) visitName(member document.Value, patches []document.Patch) []document.Patch {
	if s.nesting == 0 {
		s.host = member
	}
	if name, changed := s.clean(member.Name()); changed {
		// The number keeps two such names in one object apart.
		patches = append(patches, document.Rename(member, string(name)+" "+strconv.Itoa(member.Ordinal())))
	}
	return patches
}

func (s *search) visitLeaf(v document.Value, fields *fieldSet, patches []document.Patch) []document.Patch {
	if s.nesting == 0 {
		s.host = v
	}
	if v.Kind() == document.Binary {
		s.unsearched = append(s.unsearched, unsearchedValue{v, "It is a binary file."})
	}
	if !v.IsText() {
		return patches
	}
	text := v.Bytes()
	if name, isField := fields.values[v]; isField {
		switch parent := s.trail[max(len(s.trail)-2, 0)]; {
		case !s.judge(text, []hit{{0, len(text), fieldRule, name}}, 0):
			return patches
		case s.unset[parent]:
			return append(patches, document.Delete(v))
		}
		return append(patches, document.ReplaceText(v, ""))
	}
	if v.Kind() == document.Text {
		s.advance(len(text))
	}
	if changes := s.changesWithin(v, text); changes != nil {
		patches = append(patches, document.Reword(v, text, changes)...)
	}
	return patches
}

// changesWithin is changesTo for a text that may be JSON, or a file in base64.
func (s *search) changesWithin(v document.Value, text []byte) []document.Change {
	if s.nesting == deepestNesting {
		s.unsearched = append(s.unsearched, unsearchedValue{s.host, "It holds JSON within JSON too many times over, and was searched only as text."})
		return s.changesTo(text)
	}
	s.nesting++
	defer func() { s.nesting-- }()

	if len(text) > 0 && mayBeNested(text) {
		s.spend(1) // what turns out not to be JSON has cost as much
	}
	if nested := document.Nested(text); nested.Exists() {
		const perDocument, valuesPerLead = 1, 16
		fields := newFieldSet(s.limits)
		if fields.find(nested); fields.err() != nil {
			panic(outOfLeads{})
		}
		s.spend(perDocument + nested.Size()/valuesPerLead + perHit*fields.spent)
		for field, name := range fields.values {
			s.learn(field.Bytes(), name)
		}
		if patches := s.visit(nested, fields, nil); patches != nil {
			return []document.Change{{End: len(text), With: nested.Patched(patches...)}}
		}
		return nil
	}
	prefix, file, isFile := embeddedFile(v, text)
	if !isFile {
		return s.changesTo(text)
	}
	if !utf8.Valid(file) || bytes.IndexByte(file, 0) >= 0 {
		s.unsearched = append(s.unsearched, unsearchedValue{s.host, "It is a binary file, in base64."})
		return nil
	}
	changes := s.changesWithin(document.Value{}, file)
	if changes == nil {
		return nil
	}
	return []document.Change{{End: len(text), With: base64.StdEncoding.AppendEncode(slices.Clip(prefix), document.Changed(file, changes))}}
}

// embeddedFile decodes a data URL, or base64 under a name that announces a file.
func embeddedFile(v document.Value, text []byte) (prefix, file []byte, ok bool) {
	const marker, longestType, shortestUnnamed = ";base64,", 128, 200
	switch at, name := bytes.Index(text[:min(len(text), longestType)], []byte(marker)), string(v.Name()); {
	case bytes.HasPrefix(text, []byte("data:")) && at >= 0:
		prefix = text[:at+len(marker)]
	case name != "base64" && (name != "data" || len(text) < shortestUnnamed):
		return nil, nil, false
	}
	file, err := base64.StdEncoding.AppendDecode(nil, text[len(prefix):])
	return prefix, file, err == nil
}

func (s *search) clean(text []byte) (cleaned []byte, changed bool) {
	changes := s.changesTo(text)
	return document.Changed(text, changes), changes != nil
}

// changesTo shows the judge every hit in text, and returns what takes out those that go.
func (s *search) changesTo(text []byte) []document.Change {
	hits := s.hitsIn(text)
	if at := len(s.trail) - 1; at >= 0 && isDotenv(s.trail[at]) {
		for h := range dotenvValues(text) {
			s.spend(perHit)
			hits = append(hits, h)
		}
		hits = withoutOverlaps(hits)
	}
	var going []hit
	for i, h := range hits {
		if h.rule.certain && h.rule.needsContext {
			s.learn(text[h.start:h.end], h.name())
		}
		if s.judge(text, hits, i) {
			going = append(going, h)
		}
	}
	return markers(going)
}

// visitPieces finds what was cut in two when a text was split. The whole text
// then moves into its first piece, where the format's check finds it.
func (s *search) visitPieces(patches []document.Patch) []document.Patch {
	judge := s.judge
	defer func() { s.judge = judge }()
	for _, pieces := range s.hints.Pieces {
		var whole []byte
		var cuts []int
		for _, piece := range pieces {
			whole = append(whole, piece.Bytes()...)
			cuts = append(cuts, len(whole))
		}
		isCut := func(h hit) bool {
			next, _ := slices.BinarySearch(cuts, h.start+1)
			return next < len(cuts) && cuts[next] < h.end
		}
		if !slices.ContainsFunc(s.hitsIn(whole), isCut) {
			continue
		}
		s.host, s.trail = pieces[0], append(s.trail[:0], pieces[0])
		if cleaned, changed := s.clean(whole); changed {
			for _, piece := range pieces {
				patches, cleaned = append(patches, document.ReplaceText(piece, string(cleaned))), nil
			}
		}
	}
	return patches
}

// pattern is the current value's place, with * for each position.
func (s *search) pattern() string {
	var path []byte
	for _, step := range s.trail[min(1, len(s.trail)):] {
		if step.Doc() != s.host.Doc() {
			break
		}
		name := step.Name()
		if len(name) == 0 {
			name = []byte("*")
		}
		path = append(append(path, '.'), name...)
	}
	return document.Place{File: s.host.Doc().Path, Path: string(bytes.TrimPrefix(path, []byte(".")))}.String()
}

// Unsearched is something that could not be searched.
type Unsearched struct {
	File   string `json:"file"`
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func (s *search) unsearchedPlaces() []Unsearched {
	values := make([]document.Value, len(s.unsearched))
	for i, u := range s.unsearched {
		values[i] = u.value
	}
	mask := s.Masker()
	list := make([]Unsearched, len(values))
	for i, place := range document.Places(values) {
		list[i] = Unsearched{mask(place.File), mask(place.Path), s.unsearched[i].reason}
	}
	return list
}
