package scan

import (
	"bytes"
	"strings"
)

// These rules read "NAME=value", "name: value" and "the password is value".

var (
	assignedSecret = &rule{
		id: "assigned-secret", class: Secret, severity: High, certain: true, needsContext: true, label: "credential",
		reason: "A credential's name is given a value that only a machine would make up.",
	}
	assignedWalletKey = &rule{
		id: "wallet-key", class: Secret, severity: High, certain: true, needsContext: true, label: "wallet key",
		reason: "This is called a private key, and has the shape of a wallet's.",
	}
	toldPassword = &rule{
		id: "told-password", class: Secret, severity: High, label: "password",
		reason: "The text seems to give away a password or key. Only a person can tell, so it stays unless you remove it.",
	}
	possibleSecret = &rule{
		id: "possible-secret", class: Secret, severity: Low, label: "credential",
		reason: "A name that may be a credential's is given a value. It stays unless you remove it.",
	}
)

func assignmentRules() []*rule {
	finder := &rule{anchors: strings.Fields("key token secret password passwd passphrase pwd"), near: nearAssignment, match: matchAssignment}
	return []*rule{finder, assignedSecret, assignedWalletKey, toldPassword, possibleSecret}
}

var (
	// Quotes, Markdown and their escapes may stand on either side of the sign.
	aroundSign  = alphabetOf("\"'`\\* \t")
	bareValue   = without(" \t\r\n\"'`<>,;&\\|")
	nameLetters = alphabetOf(upperChars + lowerChars + digitChars + "_-")
)

func without(chars string) *alphabet {
	set := alphabetOf(chars)
	for b := range set {
		set[b] = !set[b] && b < 0x80
	}
	return set
}

// afterSign returns where the value starts, and whether a verb stood for the sign.
func afterSign(text []byte, nameEnd int) (start int, inProse, ok bool) {
	const longestAside = 40
	at := aroundSign.span(text, nameEnd, 8)
	if at < len(text) && (text[at] == '=' || text[at] == ':') {
		return at + 1, false, at+1 < len(text) && text[at+1] != '=' && text[at+1] != ':'
	}
	rest := text[nameEnd:min(len(text), nameEnd+longestAside)]
	for _, verb := range []string{" is ", " is: ", " was "} {
		// "The password for the staging server is …"
		aside := bytes.HasPrefix(rest, []byte(" for ")) || bytes.HasPrefix(rest, []byte(" to "))
		if bytes.HasPrefix(rest, []byte(verb)) || aside && bytes.Contains(rest, []byte(verb)) {
			return nameEnd + bytes.Index(rest, []byte(verb)) + len(verb), true, true
		}
	}
	return 0, false, false
}

func nearAssignment(text []byte, start, end int) bool {
	if end == len(text) || letters[text[end]] {
		return false
	}
	_, _, ok := afterSign(text, end)
	return ok || text[start]|0x20 == 'k' && walletKeyAfter(text, end).end > 0
}

// valueAt returns the quoted or bare value that follows a sign.
func valueAt(text []byte, from int) (h hit, quoted bool) {
	h.start = aroundSign.span(text, from, 8)
	h.end = bareValue.span(text, h.start, longestToken)
	if quoted = h.start > from && strings.IndexByte("\"'`", text[h.start-1]) >= 0; quoted {
		const longestQuoted = 200
		inside, _, closed := bytes.Cut(text[h.start:min(len(text), h.start+longestQuoted)], text[h.start-1:h.start])
		if inside = bytes.TrimRight(inside, `\`); closed && !bytes.ContainsAny(inside, "\n") {
			return hit{start: h.start, end: h.start + len(inside)}, true
		}
	}
	h.end = h.start + len(bytes.TrimRight(text[h.start:h.end], ".)]}*:"))
	return h, quoted
}

// nameBefore returns the name that ends at end. In prose it has two words, as "API key" does.
func nameBefore(text []byte, anchor, end int) []byte {
	start := nameLetters.back(text, anchor, 64)
	if start > 0 && text[start-1] == '\\' && start < anchor {
		start++ // the n of a line break that is still escaped
	}
	if start == anchor && start > 0 && text[start-1] == ' ' {
		if word := letters.back(text, start-1, 16); strengthOf(text[word:end]) == certainly {
			start = word
		}
	}
	return text[start:end]
}

func matchAssignment(text []byte, anchor, nameEnd int) (hit, bool) {
	name := nameBefore(text, anchor, nameEnd)
	if qualifier, noun := lastWords(name); noun == "key" && isWalletQualifier(qualifier) {
		if key := walletKeyAfter(text, nameEnd); key.end > 0 {
			return key, true
		}
	}
	from, inProse, ok := afterSign(text, nameEnd)
	if !ok {
		return hit{}, false
	}
	h, quoted := valueAt(text, from)
	value, s := text[h.start:h.end], strengthOf(name)
	before := text[:nameEnd-len(name)]
	inQuery := bytes.HasSuffix(before, []byte("?")) || bytes.HasSuffix(before, []byte("&"))
	if inQuery && string(name) == "key" {
		s = likely
	}
	if s == harmless || len(value) < shortestFind || isReference(text[h.start:]) || standsIn(value) || isPublicAddress(value) {
		return hit{}, false
	}
	if isEnvName(name) {
		h.label = string(name)
	}
	generated := looksGenerated(value)
	switch {
	case generated && !inProse && (s == certainly || isEnvName(name)) && (inQuery || !isUUID(value)):
		h.rule = assignedSecret
	case generated && s == likely:
		h.rule = possibleSecret
	case s == certainly && (generated || looksChosen(value, quoted || isEnvName(name) && text[from-1] == '=' && h.start == from)):
		h.rule = toldPassword
	default:
		return hit{}, false
	}
	return h, true
}

// looksChosen tells a password that a person picked from the rest of a
// sentence, or from an expression in code.
func looksChosen(value []byte, literal bool) bool {
	if bytes.ContainsAny(value, " ([{") || value[0] == '/' || value[0] == '~' || isEnvName(value) && bytes.Contains(value, []byte("_")) {
		return false
	}
	inCode := dotted.holds(value) && bytes.ContainsAny(value, "._") && !literal
	return !inCode && (literal && !bytes.Contains(value, []byte("://")) || letters.meets(value) && bytes.ContainsAny(value, digitChars+"!@#$%^"))
}
