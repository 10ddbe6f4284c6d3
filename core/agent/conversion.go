package agent

import (
	"crypto/sha1" //nolint:gosec // UUIDv5 is defined over SHA-1; nothing secret rests on it
	"encoding/binary"
	"maps"
	"strconv"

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
	ids     map[uint64]uint32 // how often each id was made, by its first half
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
	// Stream, if set, is told how much [Conversion.NewBuilder] expects, and returns
	// what takes the text as it is written. The writer's document is then only its end.
	Stream func(expected int) (drain func([]byte))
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
	return &Conversion{Agent: a, Settings: settings, Report: into, ids: map[uint64]uint32{}, people: map[int32]string{}}
}

// ID returns a new UUID for a thing in the source, or for the one thing of its
// scope if source is absent. It is a UUIDv5 of the source's own id, so
// converting twice gives the same; a repeated id gets a count.
func (c *Conversion) ID(scope string, source document.Value) uuid.UUID {
	name := append(append(append(c.scratch[:0], c.Namespace[:]...), scope...), ':')
	if id := source.Get("id"); id.Kind() == document.String {
		name = append(name, id.Bytes()...)
	} else if source.Exists() {
		name = strconv.AppendInt(append(append(name, source.Doc().Path...), '#'), int64(source.Ordinal()), 10)
	}
	id := version5(name)
	if seen := c.countID(id); seen > 0 {
		id = version5(strconv.AppendInt(append(name, 0), int64(seen), 10))
	}
	c.scratch = name
	return id
}

func (c *Conversion) countID(id uuid.UUID) (earlier uint32) {
	const many = 1024
	key := binary.LittleEndian.Uint64(id[:])
	earlier = c.ids[key]
	c.ids[key] = earlier + 1
	if earlier == 0 && len(c.ids) == many { // only some writers give each message an id
		all := make(map[uint64]uint32, many+len(c.Messages))
		maps.Copy(all, c.ids)
		c.ids = all
	}
	return earlier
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
