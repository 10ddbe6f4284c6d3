package agent

import (
	"bytes"
	"crypto/sha1" //nolint:gosec // UUIDv5 is defined over SHA-1; nothing secret rests on it
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/report"
)

// A Conversion is one agent on its way into another format. The writer reads
// the model freely, but takes all text through it and reports through it.
type Conversion struct {
	*Agent
	Settings
	Report *report.Report
	// KeepsFiles is set by a writer in whose output a memory that was a file is one again.
	KeepsFiles bool

	ledger  ledger
	people  map[int32]string
	ids     map[uuid.UUID]int
	scratch []byte
	mended  int
}

// Settings are what a writer needs beside the agent.
type Settings struct {
	// From and To name the two platforms, for the report; FromID is the source's format.
	From, To, FromID string
	// KeepStock keeps what the source's platform wrote about its own tools.
	KeepStock bool
	// Namespace makes new ids the same each time, and no other agent's.
	Namespace uuid.UUID
	Now       Time
	Choice    ModelChoice
	// Needs are the names of the credentials that the agent uses.
	Needs []string
}

// ModelChoice is the user's choice of models, for a target that records one.
type ModelChoice struct {
	// Handle and Embedding are "provider/model".
	Handle             string `json:"handle"`
	Endpoint           string `json:"endpoint"`
	ContextWindow      int    `json:"contextWindow"`
	Embedding          string `json:"embedding"`
	EmbeddingEndpoint  string `json:"embeddingEndpoint"`
	EmbeddingDimension int    `json:"embeddingDimension"`
}

// NewConversion starts converting an agent.
func NewConversion(a *Agent, settings Settings, into *report.Report) *Conversion {
	return &Conversion{Agent: a, Settings: settings, Report: into, ids: make(map[uuid.UUID]int, len(a.Messages)), people: map[int32]string{}}
}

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
		out.Raw(t.from.Raw())
	} else {
		out.StringAfter("", c.takeBytes(t))
	}
}

// PutAfter is [Conversion.Put] with a prefix in the same string.
func (c *Conversion) PutAfter(out *document.Builder, prefix string, t Text) {
	if c.takeAsItIs(t) {
		out.QuotedAfter(prefix, t.from.Raw())
	} else {
		out.StringAfter(prefix, c.takeBytes(t))
	}
}

func (c *Conversion) takeAsItIs(t Text) bool {
	v := t.from
	sound := v.Kind() == document.String && (len(v.Doc().Flawed()) == 0 || v.Flaws() == 0)
	if sound {
		c.ledger.mark(v, taken)
	}
	return sound
}

// NewBuilder returns a builder with room for the agent's documents, memories and
// skills, and for so many bytes more. Growing a large one would leave copies behind.
func (c *Conversion) NewBuilder(more int) *document.Builder {
	const perThing, forEscapes, forTheRest = 768, 16, 16 << 10
	size := 0
	for i := range c.Documents {
		size += c.Documents[i].Content.Size() + perThing
	}
	for i := range c.Memories {
		size += c.Memories[i].Text.Size() + perThing
	}
	for i := range c.Skills {
		for _, file := range c.Skills[i].Files {
			size += file.Content.Size() + perThing
		}
	}
	return document.NewBuilder(size + size/forEscapes + forTheRest + more)
}

// MessagesSize is about what the messages take, with so many bytes around each.
func (c *Conversion) MessagesSize(perMessage int) (size int) {
	for i := range c.Messages {
		size += c.Messages[i].Size(perMessage)
	}
	return size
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

// takeRepeatedName cuts a name short: a long one, repeated, would make a small file huge.
func (c *Conversion) takeRepeatedName(whole Text, kind Kind) string {
	name, rest := Cut(OneLine(c.Take(whole)), longestRepeatedName)
	if rest != "" {
		c.Change(kind, 1, "A name of more than 200 characters was shortened.").Name(name)
	}
	return name
}

const longestRepeatedName = 200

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

// ID returns a new UUID for a thing in the source, or for the one thing of its
// scope if source is absent. It is a UUIDv5 of the source's own id, so
// converting twice gives the same; a repeated id gets a count.
func (c *Conversion) ID(scope string, source document.Value) string {
	name := append(append(append(c.scratch[:0], c.Namespace[:]...), scope...), ':')
	if id := source.Get("id"); id.Kind() == document.String {
		name = append(name, id.Bytes()...)
	} else if source.Exists() {
		name = strconv.AppendInt(append(append(name, source.Doc().Path...), '#'), int64(source.Ordinal()), 10)
	}
	id := version5(name)
	seen := c.ids[id]
	c.ids[id] = seen + 1
	if seen > 0 {
		id = version5(strconv.AppendInt(append(name, 0), int64(seen), 10))
	}
	c.scratch = name
	return id.String()
}

// version5 is uuid.NewSHA1 without its three allocations for each message.
func version5(namespaceAndName []byte) (id uuid.UUID) {
	sum := sha1.Sum(namespaceAndName) //nolint:gosec // see the import
	copy(id[:], sum[:])
	id[6], id[8] = id[6]&0x0f|0x50, id[8]&0x3f|0x80
	return id
}

// Times returns a time for each message that increases within its
// conversation, since every target orders by time where sources go by position.
func (c *Conversion) Times() []Time {
	times := make([]Time, len(c.Messages))
	// A summary is stamped when it is made but stands before older messages,
	// and a message without a time can only be placed by the next that has one.
	next := make([]Time, len(c.Conversations))
	for i := len(times) - 1; i >= 0; i-- {
		m := &c.Messages[i]
		times[i] = m.Time
		if following := next[m.Conversation]; following > 1 && (m.Time == 0 || m.Role == Summary && m.Time >= following) {
			times[i] = following - 1
		}
		next[m.Conversation] = times[i]
	}
	const noticeable = 1000
	const undated = 946684800000 // 2000-01-01: a constant, so that the output repeats
	moved := 0
	previous := make([]Time, len(c.Conversations))
	for i := range times {
		m := &c.Messages[i]
		if times[i] == 0 && previous[m.Conversation] == 0 {
			times[i] = undated
		}
		times[i] = min(max(times[i], previous[m.Conversation]+1), latestTime)
		previous[m.Conversation] = times[i]
		if max(times[i]-m.Time, m.Time-times[i]) > noticeable {
			moved++
		}
	}
	c.Change("timestamps", moved, "A missing, impossible or out-of-order time was set so that the conversation keeps its order.")
	return times
}

// Keep reports things that arrive as they were.
func (c *Conversion) Keep(kind Kind, count int, reason string) *report.Item {
	return c.Report.Add(kind, report.Kept, count, reason)
}

// Change reports things that arrive in another form.
func (c *Conversion) Change(kind Kind, count int, reason string) *report.Item {
	return c.Report.Add(kind, report.Changed, count, reason)
}

// Drop reports that the thing at a position of a kind's list does not arrive.
func (c *Conversion) Drop(kind Kind, position int, reason string) {
	entry := c.Entry(kind, position)
	item := c.DropValues(kind, reason, append([]document.Value{entry.Source}, entry.Parts...)...)
	if kind != Messages {
		item.Name(entry.Title.Peek())
	}
}

// DropAll reports that nothing of a kind arrives.
func (c *Conversion) DropAll(kind Kind, reason string) {
	for position := range c.Positions(kind) {
		c.Drop(kind, position, reason)
	}
}

// DropValues reports one thing that does not arrive, by where it stands.
func (c *Conversion) DropValues(kind Kind, reason string, values ...document.Value) *report.Item {
	item := c.Report.Add(kind, report.Dropped, 1, reason)
	for _, v := range values {
		c.ledger.blame(v, item)
	}
	return item
}
