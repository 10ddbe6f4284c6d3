package scan

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/internal/grow"
)

// Nothing that a rule looks for is shorter than this.
const shortestFind = 6

// A rule finds one sort of thing in text. One without an id only searches, and
// names another rule in each of its hits.
type rule struct {
	id       string
	class    Class
	severity Severity
	// label names what was found, in the marker that replaces it.
	label, reason string
	// certain is set if a hit is unmistakably a secret, and so always removed.
	certain bool
	// needsContext is set if only the text around a hit gives it away.
	needsContext bool

	// A rule is tried only where one of its anchors stands, in any letter case.
	anchors []string
	// near is a quick test of the text around an anchor, which may still be
	// JSON-escaped. It must pass whatever match would find once that is decoded.
	near func(text []byte, start, end int) bool
	// match examines the anchor at text[start:end]. Found or not, it says in
	// the hit's end how far it has looked, and is not asked again before there.
	match func(text []byte, start, end int) (h hit, found bool)
	// sweep serves a rule without anchors. It too must work on escaped text.
	sweep func(text []byte, to sink)
	// confirm, if set, has the last word on a hit. It and the match of a costly
	// rule are a thousand times slower than the rest, and so are rationed.
	confirm func(found []byte) bool
	costly  bool
}

// A sink takes what a sweep finds, and counts the leads that it follows.
type sink struct {
	found func(hit)
	spend func(leads int)
}

// A hit is one thing found. A rule may leave out the rule, and the label.
type hit struct {
	start, end int
	rule       *rule
	label      string
}

func (h hit) name() string { return cmp.Or(h.label, h.rule.label) }

// A ruleSet is rules made ready for searching.
type ruleSet struct {
	anchors  *keywords[*rule]
	sweepers []*rule
}

var (
	secretRules = sync.OnceValue(func() *ruleSet { return newRuleSet(secrets()) })
	allRules    = sync.OnceValue(func() *ruleSet { return newRuleSet(slices.Concat(secrets(), personalData(), risks())) })
)

func secrets() []*rule {
	return slices.Concat(tokenRules(), structuredRules(), assignmentRules(), walletRules())
}

// disguise stands for the escapes that can hide an anchor in JSON. It finds
// nothing, but has the string decoded and searched again.
var disguise = &rule{anchors: []string{`\u002`, `\u003`, `\u004`, `\u005`, `\u006`, `\u007`, `:\/`, `:\\/`}}

func newRuleSet(rules []*rule) *ruleSet {
	set := &ruleSet{anchors: newKeywords[*rule]()}
	for _, r := range append(rules, disguise) {
		for _, anchor := range r.anchors {
			set.anchors.add(anchor, r)
		}
		if r.sweep != nil {
			set.sweepers = append(set.sweepers, r)
		}
	}
	return set
}

// suspects reports whether text, which may be JSON-escaped, is worth decoding.
func (s *search) suspects(text []byte) bool {
	s.suspected = false
	s.rules.anchors.find(text, func(r *rule, start, end int) bool {
		s.suspected = r.near == nil || r.near(text, start, end)
		return !s.suspected
	})
	for _, r := range s.rules.sweepers {
		if !s.suspected {
			r.sweep(text, s.suspect)
		}
	}
	return s.suspected || s.values.suspects(text)
}

// hitsIn returns what the rules find in decoded text, in order.
func (s *search) hitsIn(text []byte) (hits []hit) {
	if len(text) < shortestFind {
		return nil
	}
	add := func(h hit, r *rule) {
		s.spend(perHit)
		if h.rule = cmp.Or(h.rule, r); h.rule.confirm == nil || s.affords() && h.rule.confirm(text[h.start:h.end]) {
			hits = append(hits, h)
		}
	}
	var looked map[*rule]int
	s.rules.anchors.find(text, func(r *rule, start, end int) bool {
		if r.match == nil || r.near != nil && !r.near(text, start, end) {
			return true
		}
		if s.spend(1); start < looked[r] || r.costly && !s.affords() {
			return true
		}
		s.spend(perMatch)
		h, found := r.match(text, start, end)
		if looked == nil {
			looked = map[*rule]int{}
		}
		looked[r] = h.end
		if found {
			add(h, r)
		}
		return true
	})
	for _, r := range s.rules.sweepers {
		r.sweep(text, sink{found: func(h hit) { add(h, r) }, spend: s.spend})
	}
	s.values.find(text, func(h hit) { add(h, valueRule) })
	return withoutOverlaps(hits)
}

// rank orders the hits that claim the same text: the surest names it.
func (r *rule) rank() int {
	switch {
	case r == valueRule:
		return 2
	case r.certain && r.needsContext:
		return 1
	case r.certain:
		return 0
	case r.class == Secret:
		return 3
	}
	return 4
}

// withoutOverlaps leaves one hit for each secret or personal detail. Secrets
// that overlap are joined, so that no part of either stays. Risks are about
// whole commands and sentences, and stand beside whatever those hold.
func withoutOverlaps(hits []hit) []hit {
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Or(a.start-b.start, a.rule.rank()-b.rule.rank(), b.end-a.end) })
	kept, last := hits[:0], -1
	for _, h := range hits {
		switch {
		case h.rule.class == Risk:
			kept = append(kept, h)
		case last < 0 || h.start >= kept[last].end:
			kept, last = append(kept, h), len(kept)
		case h.rule.class == Secret && kept[last].rule.class == Secret:
			joined := &kept[last]
			joined.end = max(joined.end, h.end)
			if h.rule.certain && !joined.rule.certain {
				joined.rule, joined.label = h.rule, h.label
			}
		case h.rule.class == Secret:
			kept[last] = h
		}
	}
	return kept
}

const markerOpening = "[removed: "

// markers returns the changes that replace each hit by a marker that names what stood there.
func markers(hits []hit) (changes []document.Change) {
	for _, h := range hits {
		if last := len(changes) - 1; last >= 0 && h.start < changes[last].End {
			changes[last].End = max(changes[last].End, h.end)
		} else {
			changes = grow.Append(changes, document.Change{Start: h.start, End: h.end, With: []byte(markerOpening + markerName(h) + "]")})
		}
	}
	return changes
}

// markerName is safe within any quoting, though a label may come from the archive.
func markerName(h hit) string {
	const longest = 64
	name := h.name()
	if len(name) > longest || strings.ContainsFunc(name, func(r rune) bool { return r > '~' || !labelAlphabet[r] }) {
		return h.rule.label
	}
	return name
}

// An alphabet is a set of bytes.
type alphabet [256]bool

const (
	digitChars = "0123456789"
	upperChars = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	lowerChars = "abcdefghijklmnopqrstuvwxyz"
)

func alphabetOf(chars string) *alphabet {
	var set alphabet
	for i := range len(chars) {
		set[chars[i]] = true
	}
	return &set
}

var (
	digits         = alphabetOf(digitChars)
	letters        = alphabetOf(upperChars + lowerChars)
	hexDigits      = alphabetOf(digitChars + "abcdefABCDEF")
	upperOrDigit   = alphabetOf(upperChars + digitChars)
	alphanumeric   = alphabetOf(upperChars + lowerChars + digitChars)
	wordAlphabet   = alphabetOf(upperChars + lowerChars + digitChars + "_")
	urlSafe        = alphabetOf(upperChars + lowerChars + digitChars + "_-")
	dotted         = alphabetOf(upperChars + lowerChars + digitChars + "_-.")
	base64Alphabet = alphabetOf(upperChars + lowerChars + digitChars + "+/=")
	tokenAlphabet  = alphabetOf(upperChars + lowerChars + digitChars + "_-.+/=~")
	labelAlphabet  = alphabetOf(upperChars + lowerChars + digitChars + "_-.: ")
)

// span returns where the run of a's bytes from start ends, at most limit later.
func (a *alphabet) span(text []byte, start, limit int) int {
	end := start
	for stop := min(len(text), start+limit); end < stop && a[text[end]]; {
		end++
	}
	return end
}

// back returns where the run of a's bytes that ends at end starts.
func (a *alphabet) back(text []byte, end, limit int) int {
	start := end
	for stop := max(0, end-limit); start > stop && a[text[start-1]]; {
		start--
	}
	return start
}

func (a *alphabet) holds(text []byte) bool { return a.span(text, 0, len(text)) == len(text) }

func (a *alphabet) meets(text []byte) bool {
	return slices.ContainsFunc(text, func(b byte) bool { return a[b] })
}

// startsWord reports whether a word can begin at start. An escape such as \n or
// %20 ends in a letter or digit, and separates words all the same.
func startsWord(text []byte, start int) bool {
	before := text[:start]
	endsWith := func(opening string, length int) bool {
		return len(before) >= length && bytes.HasPrefix(before[len(before)-length:], []byte(opening))
	}
	return start == 0 || !alphanumeric[text[start-1]] || endsWith(`\`, len(`\n`)) || endsWith("%", len("%20")) || endsWith(`\u`, len(`\u0020`))
}
