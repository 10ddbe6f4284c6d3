package agent

import (
	"bytes"
	"strings"

	"github.com/unbale/unbale/core/document"
)

// Take returns text for the output, in a form that any database can store.
func (c *Conversion) Take(t Text) string { return string(c.takeBytes(t)) }

// takeBytes may return the source's own bytes.
func (c *Conversion) takeBytes(t Text) []byte {
	flawed := false
	for _, source := range t.Sources() {
		c.ledger.mark(source, taken)
		flawed = flawed || len(source.Doc().Flawed()) > 0 && source.Flaws() != 0
	}
	text := t.PeekBytes()
	storable := document.StorableBytes(text)
	if flawed || !bytes.Equal(storable, text) {
		c.mended++
	}
	return storable
}

// TakeParagraphs joins texts as [Paragraphs] does, for the writer to put. If only
// one says anything, that is the result, and no copy is made.
func (c *Conversion) TakeParagraphs(texts ...Text) Text {
	var said []Text
	for _, text := range texts {
		if text.IsBlank() {
			c.Take(text)
		} else {
			said = append(said, text)
		}
	}
	if len(said) == 1 {
		return said[0]
	}
	return Made(Paragraphs(c.TakeAll(said)...))
}

// TakeAll takes each of the texts.
func (c *Conversion) TakeAll(texts []Text) []string {
	all := make([]string, len(texts))
	for i, text := range texts {
		all[i] = c.Take(text)
	}
	return all
}

// Put writes text as a JSON string. A sound source string is copied as it is.
func (c *Conversion) Put(out *document.Builder, t Text) {
	if c.takeAsItIs(t) {
		out.Copy(t.from)
	} else {
		out.StringAfter("", c.takeBytes(t))
	}
}

// SizeOnceWritten is how many bytes of text [Conversion.Put] will write to out.
func SizeOnceWritten(out *document.Builder, t Text) int {
	if t.made != nil {
		return len(document.StorableBytes(t.PeekBytes()))
	}
	return len(document.StorableBytes(out.Borrow(t.from)))
}

// PutAfter is [Conversion.Put] with a prefix in the same string.
func (c *Conversion) PutAfter(out *document.Builder, prefix string, t Text) {
	if c.takeAsItIs(t) {
		out.CopyAfter(prefix, t.from)
	} else {
		out.StringAfter(prefix, c.takeBytes(t))
	}
}

// PutLater is [Conversion.PutAfter] for a file that is then printed: see [document.Builder.Later].
func (c *Conversion) PutLater(out *document.Builder, prefix string, t Text) {
	out.Later(len(prefix)+t.Size(), func(out *document.Builder) { c.PutAfter(out, prefix, t) })
}

func (c *Conversion) takeAsItIs(t Text) bool {
	v := t.from
	sound := v.Kind() == document.String && (len(v.Doc().Flawed()) == 0 || v.Flaws() == 0)
	if sound {
		c.ledger.mark(v, taken)
	}
	return sound
}

// TakeJSON returns text that should be a JSON object as one that can be stored.
// If it is anything else, it is wrapped in an object under the given name.
func (c *Conversion) TakeJSON(t Text, otherwise string) []byte {
	text := c.Take(t)
	object := document.Nested([]byte(text))
	if object.Kind() != document.Object {
		return document.Make(func(out *document.Builder) {
			if text != "" {
				out.Key(otherwise).String(text)
			}
		})
	}
	return c.storableJSON(object)
}

// TakeValue returns any JSON value, compact and in a form that can be stored.
func (c *Conversion) TakeValue(v document.Value) []byte {
	c.ledger.mark(v, taken)
	wrapped := c.storableJSON(document.Nested(append(v.AppendCompact([]byte("[")), ']')))
	return wrapped[1 : len(wrapped)-1]
}

func (c *Conversion) storableJSON(root document.Value) []byte {
	var mends []document.Patch
	for _, flawed := range root.Doc().Flawed() {
		mends = append(mends, document.MendFlaws(flawed)...)
		c.mended++
	}
	return document.Apply([]*document.Doc{root.Doc()}, mends)[0].Root().AppendCompact(nil)
}

// TakeFile returns text or a binary file's content, as a file at path.
func (c *Conversion) TakeFile(path string, t Text) *document.Doc {
	var data []byte
	if t.IsBinary() {
		c.ledger.mark(t.from, taken)
		data = t.PeekBytes()
	} else {
		data = c.takeBytes(t)
	}
	file := document.File(path, data)
	file.Executable = bytes.HasPrefix(data, []byte("#!")) || t.from.Exists() && t.from.Doc().Executable
	return file
}

// TakeName returns the agent's name on one line, or a plain one if it has none.
func (c *Conversion) TakeName() string {
	if name := OneLine(c.Take(c.Name)); name != "" {
		return name
	}
	return "Agent"
}

// TakeLabel returns a memory's label, and whom it came from: a fact such as
// "Likes tea" means nothing without the person.
func (c *Conversion) TakeLabel(m *Memory) string {
	label := c.Take(m.Label)
	if m.About == 0 || c.TakePerson(m.About-1) == "" {
		return label
	}
	return strings.TrimSpace(label + " from " + c.TakePerson(m.About-1))
}

// TakePerson returns a person's name, to be repeated with each thing of theirs.
func (c *Conversion) TakePerson(position int32) string {
	name, known := c.people[position]
	if !known {
		name = c.takeRepeatedName(c.People[position].Name, "names of people")
		c.people[position] = name
	}
	return name
}

func (c *Conversion) takeRepeatedName(whole Text, kind Kind) string {
	return c.shortened(OneLine(c.Take(whole)), kind)
}

// shortened cuts a name short: a long one, repeated, would make a small file huge.
func (c *Conversion) shortened(whole string, kind Kind) string {
	const longest = 200
	name, rest := Cut(whole, longest)
	if rest != "" {
		c.Change(kind, 1, "A name of more than 200 characters was shortened.").Name(name)
	}
	return name
}

// TakeSection returns a memory under a heading, with its description, which
// its model saw too. A file needs no heading if it stays a file, or if it has
// its own and is no note, whose name may be all that dates it.
func (c *Conversion) TakeSection(m *Memory) string {
	heading, text := OneLine(c.TakeLabel(m)), c.Take(m.Text)
	if m.Source.Kind() == document.Text && (c.KeepsFiles || m.Place != Recalled && strings.HasPrefix(text, "#")) {
		return text
	}
	if heading != "" {
		heading = "## " + heading
	}
	description := strings.TrimSpace(c.Take(m.Description))
	if description != "" {
		description = "(" + description + ")"
	}
	return Paragraphs(heading, description, text)
}
