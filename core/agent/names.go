package agent

import (
	"strconv"
	"strings"
	"unicode/utf16"
)

// Names hands out names that differ by more than letter case. The zero value is ready.
type Names struct{ last map[string]int }

// Claim returns stem+ending, with a number between them if that is taken.
func (n *Names) Claim(stem, ending string) string {
	if n.last == nil {
		n.last = map[string]int{}
	}
	name := stem + ending
	key := strings.ToLower(name)
	for n.last[strings.ToLower(name)] > 0 {
		n.last[key]++
		name = stem + "-" + strconv.Itoa(n.last[key]) + ending
	}
	n.last[strings.ToLower(name)] = 1
	return name
}

// Cut splits text to fit so many UTF-16 units, which is how targets count, at
// the best break in its last half.
func Cut(text string, units int) (head, rest string) {
	end := len(text)
	for i, r := range text {
		if units -= utf16.RuneLen(r); units < 0 {
			end = i
			break
		}
	}
	if end == len(text) {
		return text, ""
	}
	for _, boundary := range []string{"\n\n", "\n", " "} {
		if at := strings.LastIndex(text[:end], boundary); at > end/2 {
			return text[:at], text[at+len(boundary):]
		}
	}
	return text[:end], text[end:]
}
