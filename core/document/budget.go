package document

import (
	"bytes"
	"unicode/utf8"

	"github.com/unbale/unbale/core/limit"
	"github.com/unbale/unbale/core/refusal"
)

// isRecord says which array elements count against the limit on records: those
// of a top-level list, and objects as deep as a Letta agent's messages.
func isRecord(kind Kind, depth int) bool {
	return depth == 1 || depth == 2 || kind == Object && (depth == 3 || depth == 4)
}

func (p *Parser) countRecord() error {
	if p.records++; p.records > p.limits.Records {
		return refusal.TooLarge.Because("The archive holds more than %s records.", limit.Count(p.limits.Records))
	}
	return nil
}

var weightInList = [Binary + 1]int{Null: 1, Bool: 1, String: 1, Array: 2, Object: 2}

func (p *Parser) countElement(kind Kind, depth int) error {
	if p.mayList -= weightInList[kind]; p.mayList < 0 {
		return refusal.TooLarge.Because("The archive's lists hold more than %s strings, or half as many objects.", limit.Count(p.limits.Listed()))
	}
	if isRecord(kind, depth) {
		return p.countRecord()
	}
	return nil
}

func (p *Parser) countMembers(object uint32) error {
	members := 0
	for at := object + 1; at < p.nodes.count(); at += p.nodes.at(at).size() {
		members++
	}
	if members > widestScanned {
		p.wideMembers += members
	}
	if most := p.limits.WideMembers(); p.wideMembers > most {
		return refusal.TooLarge.Because("The archive's large objects have more than %s members between them.", limit.Count(most))
	}
	return nil
}

func (p *Parser) countGarbage(doc *Doc) error {
	most := p.limits.Garbage()
	if doc.knownUTF8 = doc.knownUTF8 || utf8.Valid(doc.data); !doc.knownUTF8 {
		for rest := doc.data; len(rest) > 0 && p.garbage <= most; {
			r, size := utf8.DecodeRune(rest)
			if rest = rest[size:]; r == utf8.RuneError && size == 1 {
				p.garbage++
			}
		}
	}
	// Well-formed JSON has no NUL of its own.
	if (doc.lines || doc.Root().Kind() == Text) && bytes.IndexByte(doc.data, 0) >= 0 {
		p.garbage += bytes.Count(doc.data, []byte{0})
	}
	if p.garbage > most {
		return refusal.TooLarge.Because("The archive's text has more than %s that is not UTF-8 text.", limit.Size(most)).
			Try("Save the file as UTF-8, or leave it out.").At(doc.Path)
	}
	return nil
}
