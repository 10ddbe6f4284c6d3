// Package scan finds secrets, personal data and risky content, and removes what
// must not go out. It works on documents, not on the model, so it reaches
// fields that no reader knows.
package scan

import (
	"context"
	"maps"
	"slices"

	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/limit"
)

// A Class is the sort of harm that a finding is about.
type Class string

// The classes.
const (
	Secret   Class = "secret"
	Personal Class = "personal"
	Risk     Class = "risk"
)

// A Severity says how much attention a finding needs.
type Severity string

// The severities. A careful reviewer would stop for each High.
const (
	Info Severity = "info"
	Low  Severity = "low"
	High Severity = "high"
)

// Hints are what a format knows and its documents do not show.
type Hints struct {
	// Vaults are values in which every string is a credential.
	Vaults []document.Value
	// Unset are objects from which a credential is deleted instead of emptied.
	Unset []document.Value
	// Pieces are texts that were split in several, perhaps through a token.
	Pieces [][]document.Value
}

// A Scanner searches one archive.
type Scanner struct {
	docs   []*document.Doc
	hints  Hints
	limits limit.Limits
	fields *fieldSet
	// known maps each secret found so far to what it is called.
	known map[string]string
}

// New finds the credential fields in docs, which is quick: it reads no text.
func New(docs []*document.Doc, hints Hints, limits limit.Limits) (*Scanner, error) {
	s := &Scanner{docs: docs, hints: hints, limits: limits, fields: newFieldSet(limits), known: map[string]string{}}
	for _, vault := range hints.Vaults {
		s.fields.vault(vault, "")
	}
	for _, doc := range docs {
		s.fields.find(doc.Root())
		if isDotenv(doc.Root()) {
			for h := range dotenvValues(doc.Content()) {
				if s.fields.name(h.label); !s.fields.spend() {
					break
				}
			}
		}
	}
	if err := s.fields.err(); err != nil {
		return nil, err
	}
	s.fields.learnInto(s.known)
	return s, nil
}

// Credentials returns the names of the credential fields, sorted.
func (s *Scanner) Credentials() []string {
	names := slices.Sorted(maps.Keys(s.fields.names))
	mask := s.Masker()
	for i, name := range names {
		names[i] = mask(name)
	}
	return slices.Compact(names)
}

// Masker returns a function that hides secrets in a short text that is about
// to be shown, such as a name or a path.
func (s *Scanner) Masker() func(string) string {
	search := s.newSearch(context.Background(), secretRules())
	_ = search.learnValues() // past the limit on values, the rules alone still apply
	return func(text string) (masked string) {
		defer whenOutOfLeads(func() { masked = markerOpening + "a text with too much to search]" })
		search := *search // each text has its own allowance, and callers may be concurrent
		hits := slices.DeleteFunc(search.hitsIn([]byte(text)), func(h hit) bool { return !h.rule.certain })
		return string(document.Changed([]byte(text), markers(hits)))
	}
}

// Mask hides the secrets in text that their shape gives away.
func Mask(text string) string {
	return (&Scanner{limits: limit.Default(), known: map[string]string{}}).Masker()(text)
}

// MaskJSON parses an object or array, with mask applied to each of its strings.
func MaskJSON(raw []byte, mask func(string) string) document.Value {
	root := document.Nested(raw)
	var patches []document.Patch
	for v := range root.All() {
		if v.IsText() {
			patches = append(patches, document.ReplaceText(v, mask(v.Text())))
		}
	}
	if patches == nil {
		return root
	}
	return document.Apply([]*document.Doc{root.Doc()}, patches)[0].Root()
}

// A Choice is what to remove.
type Choice struct {
	// KeepSecrets keeps what is otherwise always removed.
	KeepSecrets bool
	// Personal removes all personal data.
	Personal bool
	// Fingerprints name further findings to remove.
	Fingerprints []string
}

// A Removal is the outcome of [Scanner.Remove].
type Removal struct {
	Patches []document.Patch
	// Fields and Texts count what goes from credential fields and from other
	// text; Chosen is what goes only because it was asked for.
	Fields, Texts, Chosen Tally
	// Kept counts the secrets that stay, and Salted names those of them that
	// only the old server's SECRET_SALT can decrypt.
	Kept, Salted Tally
	// Doubtful counts what may be a secret and stays.
	Doubtful   Tally
	Unsearched []Unsearched
	// Unmatched are the chosen fingerprints that name no finding in the text.
	Unmatched []string
}

// A Tally counts things, and notes what they are called and where they stand.
type Tally struct {
	Count         int
	Names, Places []string
}

func (t *Tally) add(name string, place func() string) {
	const most = 50
	t.Count++
	if len(t.Names) < most && !slices.Contains(t.Names, name) {
		t.Names = append(t.Names, name)
	}
	if len(t.Places) < most {
		if at := place(); !slices.Contains(t.Places, at) {
			t.Places = append(t.Places, at)
		}
	}
}

// Remove returns the patches that take secrets, and whatever else was chosen,
// out of the documents.
func (s *Scanner) Remove(ctx context.Context, choice Choice) (_ Removal, err error) {
	defer whenOutOfLeads(refuseInto(&err))
	rules := secretRules()
	if choice.Personal || len(choice.Fingerprints) > 0 {
		rules = allRules()
	}
	search := s.newSearch(ctx, rules)
	remover := newRemover(search, choice)
	patches, err := search.run(func() judge {
		remover.Removal = Removal{}
		return remover.judge
	})
	if err != nil {
		return Removal{}, err
	}
	remover.Patches, remover.Unsearched = patches, search.unsearchedPlaces()
	for _, fingerprint := range choice.Fingerprints {
		if !remover.chosen[fingerprint] {
			remover.Unmatched = append(remover.Unmatched, fingerprint)
		}
	}
	return remover.Removal, nil
}

type remover struct {
	Removal
	search *search
	choice Choice
	// chosen says of each chosen fingerprint whether it has been met.
	chosen map[string]bool
}

func newRemover(search *search, choice Choice) *remover {
	r := &remover{search: search, choice: choice, chosen: map[string]bool{}}
	for _, fingerprint := range choice.Fingerprints {
		r.chosen[fingerprint] = false
	}
	return r
}

func (r *remover) isChosen(text []byte, h hit) bool {
	if len(r.chosen) == 0 {
		return false
	}
	fingerprint := r.search.fingerprint(text, h)
	_, listed := r.chosen[fingerprint]
	if listed {
		r.chosen[fingerprint] = true
	}
	return listed
}

func (r *remover) judge(text []byte, hits []hit, i int) (remove bool) {
	h, place := hits[i], r.search.pattern
	switch chosen := r.isChosen(text, h); {
	case h.rule.certain && r.choice.KeepSecrets && !chosen:
		r.Kept.add(h.name(), place)
		if isSalted(text[h.start:h.end]) {
			r.Salted.add(h.name(), place)
		}
		return false
	case h.rule == fieldRule:
		r.Fields.add(h.name(), place)
	case h.rule.certain:
		r.Texts.add(h.name(), place)
	case chosen || h.rule.class == Personal && r.choice.Personal:
		r.Chosen.add(h.name(), place)
		if h.rule.class == Secret && !r.choice.KeepSecrets {
			r.search.learn(text[h.start:h.end], h.name()) // it goes wherever else it was told
		}
	default:
		if h.rule.class == Secret {
			r.Doubtful.add(h.name(), place)
		}
		return false
	}
	return true
}
