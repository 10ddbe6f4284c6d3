package agent

import (
	"bytes"
	"strings"

	"github.com/unbale/unbale/core/document"
)

// Text is text in the source. It remembers where it came from, so that taking
// it can be accounted for. The zero Text is empty.
type Text struct {
	from document.Value
	made *madeText
}

// madeText is text that stands in the source in another form.
type madeText struct {
	text string
	from []document.Value
}

// TextOf returns the text of a string or the content of a file. For any other
// value it is empty, and the value stays unaccounted for.
func TextOf(v document.Value) Text {
	if kind := v.Kind(); kind != document.String && kind < document.Text {
		return Text{}
	}
	return Text{from: v}
}

// Raw returns a whole file as text, JSON too.
func Raw(doc *document.Doc) Text { return TextOf(doc.AsFile().Root()) }

// TextsOf returns an array's strings, or a lone string as a list of one.
func TextsOf(v document.Value) (texts []Text) {
	if v.IsText() && !v.IsEmpty() {
		return []Text{TextOf(v)}
	}
	for element := range v.Elements() {
		if text := TextOf(element); !text.IsEmpty() {
			if texts == nil {
				texts = make([]Text, 0, v.Len())
			}
			texts = append(texts, text)
		}
	}
	return texts
}

// Made returns text that says all that the values in from say.
func Made(text string, from ...document.Value) Text {
	return Text{made: &madeText{text, from}}
}

// JSONOf returns a value as compact JSON.
func JSONOf(v document.Value) Text {
	if !v.IsSet() {
		return Text{}
	}
	return Made(string(v.AppendCompact(nil)), v)
}

// AnyOf returns a string's text, or any other value as JSON.
func AnyOf(v document.Value) Text {
	if v.IsText() {
		return TextOf(v)
	}
	return JSONOf(v)
}

// Join returns the texts that are not blank, with separator between them.
func Join(texts []Text, separator string) Text {
	if len(texts) == 1 && !texts[0].IsBlank() {
		return texts[0]
	}
	parts, from := make([]string, 0, len(texts)), make([]document.Value, 0, len(texts))
	var last Text
	for _, text := range texts {
		if !text.IsBlank() {
			parts, from, last = append(parts, text.Peek()), append(from, text.Sources()...), text
		}
	}
	if len(parts) <= 1 {
		return last
	}
	return Made(strings.Join(parts, separator), from...)
}

// Peek returns the text for showing or deciding. A writer must not put it in
// its output: see [Conversion.Take].
func (t Text) Peek() string {
	if t.made != nil {
		return t.made.text
	}
	return t.from.Text()
}

// PeekBytes is [Text.Peek] without a copy, where none is needed. Do not change it.
func (t Text) PeekBytes() []byte {
	if t.made != nil {
		return []byte(t.made.text)
	}
	return t.from.Bytes()
}

// IsEmpty reports whether there is no text.
func (t Text) IsEmpty() bool {
	if t.made != nil {
		return t.made.text == ""
	}
	return t.from.IsEmpty()
}

// IsBlank reports whether there is nothing but white space.
func (t Text) IsBlank() bool {
	if t.made != nil {
		return strings.TrimSpace(t.made.text) == ""
	}
	if first := t.from.Initial(); first > '"' && first < 0x80 && first != '\\' {
		return false
	}
	return len(bytes.TrimSpace(t.PeekBytes())) == 0
}

// IsBinary reports whether this is the content of a file that is not text.
func (t Text) IsBinary() bool { return t.from.Kind() == document.Binary }

// Size is about how many bytes the text has.
func (t Text) Size() int {
	if t.made != nil {
		return len(t.made.text)
	}
	return t.from.Length()
}

// Value returns the string or file that is exactly this text, if one is.
func (t Text) Value() document.Value { return t.from }

// Sources returns the values that the text stands for.
func (t Text) Sources() []document.Value {
	switch {
	case t.made != nil:
		return t.made.from
	case t.from.Exists():
		return []document.Value{t.from}
	}
	return nil
}

// Or returns t, or other if t is empty.
func (t Text) Or(other Text) Text {
	if t.IsEmpty() {
		return other
	}
	return t
}
