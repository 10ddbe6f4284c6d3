package scan

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
)

// A Finding is one thing that a person should know of.
type Finding struct {
	Rule     string   `json:"rule"`
	Class    Class    `json:"class"`
	Severity Severity `json:"severity"`
	Reason   string   `json:"reason"`
	File     string   `json:"file"`
	Path     string   `json:"path"`
	Line     int      `json:"line"`
	// Excerpt is the text around it, with every secret masked.
	Excerpt string `json:"excerpt"`
	// Fingerprint is the same for the same finding in a later copy.
	Fingerprint string `json:"fingerprint"`
	// Removed is set if every export removes it, unless told to keep secrets.
	Removed bool `json:"removed"`
	// Removable is set if its fingerprint can be chosen for removal.
	Removable bool `json:"removable"`
}

// A Result is the outcome of a scan.
type Result struct {
	// Findings come with the most severe first.
	Findings []Finding `json:"findings"`
	// Unlisted counts the findings past the limit on each rule.
	Unlisted   int          `json:"unlisted"`
	Unsearched []Unsearched `json:"unsearched"`
	// Checked says what was looked for. No scan shows that a bundle is safe.
	Checked []string `json:"checked"`
}

// A flood of one rule's findings must not push out another's.
const mostPerRule = 5000

var checked = []string{
	"credentials, by the name of their field, by their value and by their shape",
	"e-mail addresses, phone and card numbers, home folders, and who appears in conversations",
	"what would run or reach out: tool code, scripts, installs, plugins, MCP servers and schedules",
	"known patterns of harmful commands and instructions, foreign model endpoints, and invisible text",
}

// A lister gathers findings until their places can be worked out together.
type lister struct {
	Result
	search *search
	values []document.Value
	counts map[*rule]int
	// The line of the latest hit in a text file, from which the next is counted.
	file         document.Value
	offset, line int
}

// Findings searches the documents, and takes stock of the agents read from them.
func (s *Scanner) Findings(ctx context.Context, bundle *agent.Bundle) (_ Result, err error) {
	defer whenOutOfLeads(refuseInto(&err))
	search := s.newSearch(ctx, allRules())
	var l *lister
	_, err = search.run(func() judge {
		l = &lister{search: search, counts: map[*rule]int{}}
		return l.judge
	})
	if err != nil {
		return Result{}, err
	}
	l.takeStock(bundle)

	for i, place := range document.PlacesWithLines(l.values) {
		f := &l.Findings[i]
		f.File, f.Path, f.Line = l.masked(place.File), l.masked(place.Path), f.Line+place.Line
	}
	order := []Severity{High, Low, Info}
	slices.SortStableFunc(l.Findings, func(a, b Finding) int { return slices.Index(order, a.Severity) - slices.Index(order, b.Severity) })
	l.Unsearched, l.Checked = search.unsearchedPlaces(), checked
	return l.Result, nil
}

func (l *lister) admits(r *rule) bool {
	if l.counts[r]++; l.counts[r] > mostPerRule {
		l.Unlisted++
		return false
	}
	return true
}

func (l *lister) add(r *rule, at document.Value, f Finding) {
	f.Rule, f.Class, f.Severity, f.Reason, f.Removed = r.id, r.class, r.severity, r.reason, r.certain
	l.Findings, l.values = append(l.Findings, f), append(l.values, at)
}

func (l *lister) judge(text []byte, hits []hit, i int) bool {
	h, host := hits[i], l.search.host
	if !l.admits(h.rule) {
		return false
	}
	f := Finding{Excerpt: excerpt(text, hits, i), Fingerprint: l.search.fingerprint(text, h), Removable: true}
	if h.rule == fieldRule || h.rule == valueRule {
		f.Excerpt = l.masked(f.Excerpt) // the field's name is the archive's text too
	}
	if host.Kind() == document.Text && len(text) == host.Length() {
		if l.file != host || h.start < l.offset {
			l.file, l.offset, l.line = host, 0, 0
		}
		l.line += bytes.Count(text[l.offset:h.start], []byte("\n"))
		l.offset, f.Line = h.start, l.line
	}
	l.add(h.rule, host, f)
	return false
}

// masked hides the secrets in a short text, doubtful ones too.
func (l *lister) masked(text string) string {
	return string(masked([]byte(text), l.search.hitsIn([]byte(text)), 0, len(text)))
}

func (h hit) isMasked() bool { return h.rule.class == Secret || h.rule.id == "card" }

// masked returns text[from:to] with a label for each secret that reaches into it.
func masked(text []byte, hits []hit, from, to int) (out []byte) {
	for _, h := range hits {
		if h.start >= to {
			break
		}
		if h.isMasked() && h.end > from {
			out = fmt.Appendf(append(out, text[from:max(from, h.start)]...), "[%s ••••]", markerName(h))
			from = min(h.end, to)
		}
	}
	return append(out, text[from:to]...)
}

func excerpt(text []byte, hits []hit, i int) string {
	const margin, longest, neighbours = 48, 240, 64
	h := hits[i]
	from, to := max(0, h.start-margin), min(len(text), h.end+margin)
	if !h.isMasked() {
		to = min(to, h.start+longest)
		if h.rule == hiddenText {
			to = min(len(text), h.end+margin, h.start+utf8.UTFMax*longest)
		}
	}
	// Only so many hits fit in the margin, but one long secret may begin far before it.
	first := max(0, i-neighbours)
	for first > 0 && !hits[first].isMasked() && i-first < mostPerRule {
		first--
	}
	shown := Visible(strings.ToValidUTF8(string(masked(text, hits[first:], from, to)), ""))
	if from > 0 {
		shown = "…" + shown
	}
	if to < len(text) {
		shown += "…"
	}
	return shown
}

// Visible puts text on one line and spells out what would not show: tag
// characters as the text they hide, and other controls by their number.
func Visible(text string) string {
	var out strings.Builder
	hidden := false
	for _, r := range text {
		spells := isTag(r) && r-tagOffset >= ' ' && r != cancelTag
		if spells != hidden {
			out.WriteString(map[bool]string{true: "⟦hidden: ", false: "⟧"}[spells])
			hidden = spells
		}
		switch {
		case spells:
			out.WriteRune(r - tagOffset)
		case unicode.IsSpace(r):
			out.WriteByte(' ')
		case isInvisible(r) || unicode.IsControl(r):
			fmt.Fprintf(&out, "⟦U+%04X⟧", r)
		default:
			out.WriteRune(r)
		}
	}
	if hidden {
		out.WriteString("⟧")
	}
	return out.String()
}

// fingerprint identifies a hit by its rule, its place and its text. A short
// secret could be guessed from a hash, so only its length goes in.
func (s *search) fingerprint(text []byte, h hit) string {
	const unguessable = 24
	content := string(text[h.start:h.end])
	if h.isMasked() && (len(content) < unguessable || !h.rule.certain) {
		content = strconv.Itoa(len(content))
	}
	return fingerprintOf(h.rule, s.pattern(), content)
}

func fingerprintOf(r *rule, place, content string) string {
	sum := sha256.Sum256([]byte(r.id + "\x00" + place + "\x00" + content))
	return hex.EncodeToString(sum[:8])
}
