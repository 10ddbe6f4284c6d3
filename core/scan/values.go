package scan

import (
	"bytes"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/limit"
	"github.com/unbale/unbale/core/refusal"
)

var valueRule = &rule{
	id: "credential-copy", class: Secret, severity: High, certain: true, label: "credential",
	reason: "The value of a credential from elsewhere in the bundle recurs here.",
}

const (
	mostValues = 20_000
	// Every value in a bucket is compared wherever its three bytes stand.
	mostAlike = 256
)

// A valueSet finds known secrets wherever they recur. A nil one finds nothing.
type valueSet struct {
	spellings *keywords[spelling]
	// escapable is set if some value would not stand as it is in a JSON string.
	escapable bool
}

type spelling struct{ text, name string }

func newValueSet(known map[string]string) (*valueSet, error) {
	if len(known) == 0 {
		return nil, nil
	}
	tooMany := refusal.TooLarge.Because("The archive holds more different credentials than the %s that can be searched for.", limit.Count(mostValues)).
		Try("Export the agent again without its stored credentials.")
	if len(known) > mostValues {
		return nil, tooMany
	}
	set := &valueSet{spellings: newKeywords[spelling]()}
	for _, value := range slices.Sorted(maps.Keys(known)) {
		quoted := document.Quote(value)
		escaped := string(quoted[1 : len(quoted)-1])
		set.escapable = set.escapable || escaped != value || strings.ContainsFunc(value, func(r rune) bool { return r > '~' || r == '/' })
		for _, text := range slices.Compact([]string{escaped, value, url.QueryEscape(value)}) {
			if set.spellings.add(text, spelling{text, known[value]}) > mostAlike {
				return nil, tooMany
			}
		}
	}
	return set, nil
}

func (v *valueSet) suspects(text []byte) (suspect bool) {
	if v == nil {
		return false
	}
	v.spellings.find(text, func(spelling, int, int) bool {
		suspect = true
		return false
	})
	return suspect || v.escapable && bytes.IndexByte(text, '\\') >= 0
}

func (v *valueSet) find(text []byte, found func(hit)) {
	if v == nil {
		return
	}
	v.spellings.find(text, func(s spelling, start, end int) bool {
		if string(text[start:end]) == s.text {
			found(hit{start: start, end: end, label: s.name})
		}
		return true
	})
}
