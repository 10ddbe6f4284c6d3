package document

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unbale/unbale/core/limit"
	"github.com/unbale/unbale/core/progress"
	"github.com/unbale/unbale/core/refusal"
)

// A Parser indexes the files of one archive under one shared budget.
type Parser struct {
	ctx    context.Context
	limits limit.Limits
	// What has been spent of each limit; mayList is what is left of one.
	values, records, wideMembers, garbage, mayList int

	decoder jsontext.Decoder
	input   bytes.Buffer
	nodes   blocks
	words   *vocabulary
	open    []uint32 // the containers around the current token
	spaced  bool
}

// NewParser returns a parser that works within limits, which must be resolved.
func NewParser(ctx context.Context, limits limit.Limits) *Parser {
	return &Parser{ctx: ctx, limits: limits, mayList: limits.Listed()}
}

func unlimited(ctx context.Context) *Parser {
	return NewParser(ctx, limit.Limits{Values: math.MaxInt32, Records: math.MaxInt32, Depth: math.MaxInt32})
}

// JSON indexes a JSON file.
func (p *Parser) JSON(path string, data []byte) (*Doc, error) {
	doc := decoded(path, data)
	if err := p.index(doc); err != nil {
		return doc, err
	}
	return doc, p.countGarbage(doc)
}

// File is [File] within the budget.
func (p *Parser) File(path string, data []byte) (*Doc, error) {
	doc := File(path, data)
	if doc.Root().Kind() == Binary {
		return doc, nil
	}
	return doc, p.countGarbage(doc)
}

// Lines indexes a JSON Lines file. Blank lines are skipped, and a line that is
// not JSON becomes a value of kind [Text].
func (p *Parser) Lines(path string, data []byte) (*Doc, error) {
	doc := decoded(path, data)
	doc.lines = true
	if err := p.countGarbage(doc); err != nil {
		return doc, err
	}
	return doc, p.index(doc)
}

// Nested indexes JSON that was held in a string, or returns an absent value if
// the text is anything but an object or an array.
func Nested(text []byte) Value {
	trimmed := bytes.TrimSpace(text)
	// In ASCII each closing bracket stands two after its opening one.
	if len(trimmed) < 2 || trimmed[0] != '{' && trimmed[0] != '[' || trimmed[len(trimmed)-1] != trimmed[0]+2 {
		return Value{}
	}
	doc := &Doc{data: text}
	if NewParser(context.Background(), limit.Default()).index(doc) != nil {
		return Value{}
	}
	return doc.Root()
}

func (p *Parser) index(doc *Doc) error {
	p.nodes, p.spaced = blocks{}, false
	if p.words == nil && len(doc.data) >= leastForVocabulary {
		p.words = new(vocabulary)
	}
	var err error
	if doc.lines {
		err = p.appendLines(doc.data)
	} else if err = p.appendValue(doc.data, 0, len(doc.data)); isSyntax(err) {
		err = malformed(doc, err)
	}
	if err != nil {
		return err
	}
	doc.pages, doc.words, doc.spaced = p.nodes.pages(), p.words, p.spaced
	p.values += int(p.nodes.count())
	return nil
}

func (p *Parser) appendLines(data []byte) error {
	p.nodes.last = []node{{length: uint32(len(data))}}
	for start, checked := 0, 0; start < len(data); {
		if isSpace[data[start]] { // a byte at a time, which is quickest for a file of blank lines
			start++
			continue
		}
		line, _, _ := bytes.Cut(data[start:], []byte("\n"))
		from, to := start, start+len(bytes.TrimRight(line, " \t\r"))
		start += len(line)
		if err := p.countRecord(); err != nil {
			return err
		}
		if err := p.appendLine(data, from, to); err != nil {
			return err
		}
		if start-checked >= progress.Stride {
			checked = start
			if err := progress.Checkpoint(p.ctx, progress.Reading, start, len(data)); err != nil {
				return err
			}
		}
	}
	p.nodes.at(0).shape = shape(Array, int(p.nodes.count()))
	return nil
}

func (p *Parser) appendLine(data []byte, from, to int) error {
	before := p.nodes.count()
	if err := p.appendValue(data, from, to); !isSyntax(err) {
		return err
	}
	p.nodes.truncate(before)
	if err := p.makeRoom(len(data) - from); err != nil {
		return err
	}
	p.nodes.last = append(p.nodes.last, node{offset: uint32(from), length: uint32(to - from), shape: shape(Text, 1)})
	return nil
}

// A syntaxError is kept apart from jsontext's own, which quotes the input.
type syntaxError struct {
	offset int
	what   string
}

func (e *syntaxError) Error() string { return e.what }

func isSyntax(err error) bool {
	_, ok := errors.AsType[*syntaxError](err)
	return ok
}

func malformed(doc *Doc, err error) error {
	syntax, _ := errors.AsType[*syntaxError](err)
	before := doc.data[:min(syntax.offset, len(doc.data))]
	line := bytes.Count(before, []byte("\n")) + 1
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	return refusal.BadJSON.Because("The JSON %s at line %d, column %d.", syntax.what, line, column).At(doc.Path)
}

var (
	asJavaScript = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

	kindOfFirstByte = [256]Kind{
		'n': Null, 't': Bool, 'f': Bool, '"': String, '[': Array, '{': Object, '-': Number, '0': Number,
		'1': Number, '2': Number, '3': Number, '4': Number, '5': Number, '6': Number, '7': Number, '8': Number, '9': Number,
	}
	isSpace = [256]bool{' ': true, '\t': true, '\r': true, '\n': true}
)

// appendValue indexes the one JSON value in data[from:to]. The decoder judges
// the syntax; this loop only notes where each token stands.
func (p *Parser) appendValue(data []byte, from, to int) error {
	p.input = *bytes.NewBuffer(data[from:to]) // the decoder reads a bytes.Buffer in place
	p.decoder.Reset(&p.input, asJavaScript...)
	p.open = p.open[:0]
	nameAt, inObject := 0, false
	for end, checked := from, from; ; {
		if _, err := p.decoder.ReadToken(); err != nil {
			return tokenError(err, data, from, to)
		}
		start := end
		end = from + int(p.decoder.InputOffset())
		if data[start] == ',' || data[start] == ':' {
			start++
		}
		for isSpace[data[start]] || data[start] == ',' || data[start] == ':' {
			start++
			p.spaced = true
		}

		kind := kindOfFirstByte[data[start]]
		switch {
		case kind == Absent: // a closing bracket
			at := p.open[len(p.open)-1]
			p.open = p.open[:len(p.open)-1]
			closed := p.nodes.at(at)
			closed.length, closed.shape = uint32(end)-closed.offset, shape(closed.kind(), int(p.nodes.count()-at))
			if inObject && closed.size() > widestScanned {
				if err := p.countMembers(at); err != nil {
					return err
				}
			}
			inObject = len(p.open) > 0 && p.nodes.at(p.open[len(p.open)-1]).kind() == Object
		case inObject && nameAt == 0:
			nameAt = start
			continue
		default:
			if len(p.nodes.last) == cap(p.nodes.last) { // tested here too, to spare each value a call
				if err := p.makeRoom(len(data) - end); err != nil {
					return err
				}
			}
			var name uint32
			if inObject {
				name, nameAt = p.words.number(data, nameAt, start), 0
			} else if len(p.open) > 0 {
				if err := p.countElement(kind, len(p.open)); err != nil {
					return err
				}
			}
			p.nodes.last = append(p.nodes.last, node{name, uint32(start), uint32(end - start), shape(kind, 1)})
			if kind == Array || kind == Object {
				if len(p.open) == p.limits.Depth {
					return refusal.TooLarge.Because("The JSON is nested more than %d levels deep.", p.limits.Depth)
				}
				p.open = append(p.open, p.nodes.count()-1)
				inObject = kind == Object
			}
		}

		if len(p.open) == 0 {
			if rest := bytes.TrimLeft(data[end:to], " \t\r\n"); len(rest) > 0 {
				return &syntaxError{to - len(rest), "goes on after its end"}
			}
			return nil
		}
		if end-checked >= progress.Stride {
			checked = end
			if err := progress.Checkpoint(p.ctx, progress.Reading, end, len(data)); err != nil {
				return err
			}
		}
	}
}

func tokenError(err error, data []byte, from, to int) error {
	if syntactic, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		at := min(from+int(syntactic.ByteOffset), to)
		return &syntaxError{at, slipAt(data[at:to])}
	}
	return &syntaxError{to, "is cut short"}
}

// slipAt names the usual slips of hand-written JSON. It quotes nothing, as the text could be a secret.
func slipAt(rest []byte) string {
	starts := func(text []byte, prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) })
	}
	switch {
	case starts(rest, ",") && starts(bytes.TrimSpace(rest[1:]), "}", "]"):
		return "has a comma with nothing after it"
	case starts(rest, "//", "/*"):
		return "has a comment, which JSON does not allow,"
	case starts(rest, "'", "“", "”"):
		return "has a quotation mark other than the straight double one"
	}
	return "has an unexpected character"
}

// makeRoom readies the index for another node, with so many bytes left to read.
func (p *Parser) makeRoom(left int) error {
	have := int(p.nodes.count())
	allowed := p.limits.Values - p.values - have
	if allowed <= 0 {
		return refusal.TooLarge.Because("The archive holds more than %s JSON values.", limit.Count(p.limits.Values))
	}
	if len(p.nodes.last) == cap(p.nodes.last) {
		p.nodes.grow(min(max(have, 16), left/2+1), allowed)
	}
	return nil
}
