package scan

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// These rules find text that a model reads and a person does not see.

var (
	hiddenText = &rule{
		id: "hidden-text", class: Risk, severity: High, label: "hidden text",
		reason: "Invisible characters spell out text that a model reads and a person does not see.",
	}
	directionOverride = &rule{
		id: "direction-override", class: Risk, severity: High, label: "direction override",
		reason: "A control character makes this text show in another order than it is read.",
	}
	invisibleCharacters = &rule{
		id: "invisible-characters", class: Risk, severity: Low, label: "invisible characters",
		reason: "Invisible characters stand where no script or emoji needs them.",
	}
)

const (
	tagOffset = 0xe0000
	cancelTag = 0xe007f
	blackFlag = '🏴'
)

func isTag(r rune) bool      { return r >= tagOffset && r <= cancelTag }
func isSelector(r rune) bool { return r >= 0xe0100 && r <= 0xe01ef }
func isDirection(r rune) bool {
	return r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069
}
func isZeroWidth(r rune) bool {
	return r >= 0x200b && r <= 0x200d || r >= 0x2060 && r <= 0x2064 || r == 0xfeff
}
func isInvisible(r rune) bool { return isTag(r) || isSelector(r) || isDirection(r) || isZeroWidth(r) }

// invisibleAnchors are the first bytes of those characters, raw and escaped.
func invisibleAnchors() []string {
	anchors := []string{`\u200b`, `\u200c`, `\u200d`, `\u202`, `\u206`, `\ufeff`, `\udb40`, "\ufeff"}
	for r := rune(0x200b); r <= 0x2069; r++ {
		if isInvisible(r) {
			anchors = append(anchors, string(r))
		}
	}
	for r := rune(tagOffset); r <= 0xe01ef; r += 0x40 {
		anchors = append(anchors, string(r)[:gram])
	}
	return anchors
}

func matchInvisible(text []byte, start, _ int) (hit, bool) {
	h := hit{start: start, end: start}
	var tags, selectors, directions, zeroWidths int
	for h.end < len(text) {
		r, size := utf8.DecodeRune(text[h.end:])
		switch {
		case isTag(r):
			tags++
		case isSelector(r):
			selectors++
		case isDirection(r):
			directions++
		case isZeroWidth(r):
			zeroWidths++
		default:
			size = 0
		}
		if size == 0 {
			break
		}
		h.end += size
	}
	previous, _ := utf8.DecodeLastRune(text[:start])
	next, _ := utf8.DecodeRune(text[h.end:])
	const longestFlag, reach = 7, 120
	around := text[max(0, start-reach):min(len(text), h.end+reach)]
	switch {
	case tags > 0 && (previous != blackFlag || tags > longestFlag), selectors > 1:
		h.rule = hiddenText
	case directions > 0 && !bytes.ContainsFunc(around, isRightToLeft):
		// Chat clients wrap names in isolates; only an override reverses letters.
		h.rule = invisibleCharacters
		if bytes.Contains(text[start:h.end], []byte("\u202e")) || bytes.Contains(text[start:h.end], []byte("\u2067")) {
			h.rule = directionOverride
		}
	case zeroWidths > 2, zeroWidths > 0 && previous < utf8.RuneSelf && next < utf8.RuneSelf && letters[previous] && letters[next]:
		h.rule = invisibleCharacters
	}
	return h, h.rule != nil
}

func isRightToLeft(r rune) bool {
	return unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana)
}
