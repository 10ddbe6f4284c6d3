package core

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/progress"
	"github.com/unbale/unbale/core/refusal"
)

// ListOptions choose a page of a list.
type ListOptions struct {
	Offset int `json:"offset"`
	// Limit is 100 by default, and 1,000 at most.
	Limit int `json:"limit"`
	// Search keeps the rows that hold this text, in any letter case.
	Search string `json:"search"`
	// Agent is a name, or a position from 0. All agents by default.
	Agent string `json:"agent"`
	// Conversation is the id of a row of "conversations".
	Conversation string `json:"conversation"`
	// ID keeps only the row with this id.
	ID string `json:"id"`
	// At keeps the rows that hold this place, as a problem or a finding names it.
	At *document.Place `json:"at"`
	// MaxText cuts each row's text to so many bytes.
	MaxText int `json:"maxText"`
}

// A Page is some of a list's rows.
type Page struct {
	// Total counts the rows on all pages.
	Total int   `json:"total"`
	Items []Row `json:"items"`
}

// A Row is one thing in a bundle. It shows the text as it is, secrets too.
type Row struct {
	// ID is the same for the same input, and [ExportOptions.Remove] takes it.
	ID string `json:"id"`
	// Agent is a position in [Summary.Agents].
	Agent     int    `json:"agent"`
	Title     string `json:"title"`
	Text      string `json:"text"`
	Truncated bool   `json:"truncated,omitzero"`
	// Editable is set if [Edits.Text] can replace the text.
	Editable bool `json:"editable,omitzero"`
	// Role is who spoke, a memory's place or a tool's type.
	Role string `json:"role,omitzero"`
	// Detail is a description, a call's arguments, a thought, a schedule, or the
	// JSON that [ListOptions.At] names in a file.
	Detail       string `json:"detail,omitzero"`
	Time         string `json:"time,omitzero"`
	Conversation string `json:"conversation,omitzero"`
	// Count is of messages in a conversation or by a person, of files in a
	// skill, or of bytes in a file.
	Count int    `json:"count,omitzero"`
	File  string `json:"file,omitzero"`
	Path  string `json:"path,omitzero"`
}

// filesKind lists the archive's own files, which belong to no agent.
const filesKind = "files"

var listable = append(slices.Clip(agent.Kinds), agent.Messages, filesKind)

type listQuery struct{ kind, search, agent, conversation string }

type rowID struct{ agent, position int32 }

func (id rowID) spell(kind agent.Kind) string {
	if kind == agent.Timeline {
		kind = agent.Messages
	}
	return fmt.Sprintf("%s/%d/%d", kind, id.agent, id.position)
}

// parseRowID finds the thing that a row's id names.
func parseRowID(model *agent.Bundle, text string) (kind agent.Kind, id rowID, err error) {
	if parts := strings.Split(text, "/"); len(parts) == 3 {
		owner, err1 := strconv.ParseUint(parts[1], 10, 31)
		position, err2 := strconv.ParseUint(parts[2], 10, 31)
		if err1 == nil && err2 == nil && int(owner) < len(model.Agents) && model.Agents[owner].Has(parts[0], int(position)) {
			return parts[0], rowID{int32(owner), int32(position)}, nil
		}
	}
	return "", id, refusal.BadOption.Because("No row has the id %q.", text).Try("Use an id that list returned for this file.")
}

// List returns a page of one kind of thing: one of the [Counts], or
// "instructions", "people", "logs", "files", or "timeline", which is the
// messages together with tool calls and summaries.
func (b *Bundle) List(ctx context.Context, kind string, options ListOptions) (Page, error) {
	const usualLimit, highestLimit = 100, 1000
	if !slices.Contains(listable, kind) {
		return Page{}, refusal.BadOption.Because("There is no list of %q.", kind).Try("Choose one of: %s.", strings.Join(listable, ", "))
	}
	if options.Offset < 0 || options.Limit < 0 {
		return Page{}, refusal.BadOption.Because("The offset and the limit cannot be negative.")
	}
	ids, err := b.rowIDs(ctx, listQuery{kind, options.Search, options.Agent, options.Conversation})
	if err != nil {
		return Page{}, refuse(err, b.mask)
	}
	if options.ID != "" || options.At != nil {
		ids = b.narrow(kind, ids, options)
	}
	if options.Limit == 0 {
		options.Limit = usualLimit
	}
	page := ids[min(options.Offset, len(ids)):]
	rows := b.rows(kind, page[:min(len(page), options.Limit, highestLimit)], options.MaxText)
	if kind == filesKind && options.At != nil && len(rows) > 0 {
		rows[0].Detail = closeUp(options.At.In(b.source.Docs), options.MaxText)
	}
	return Page{Total: len(ids), Items: rows}, nil
}

// closeUp shows a value within a file, laid out unless it is too large to read anyway.
func closeUp(v document.Value, maxText int) string {
	const largestLaidOut = 1 << 20
	if v.Ordinal() == 0 {
		return ""
	}
	raw := v.Raw()
	if len(raw) <= largestLaidOut && v.Kind() != document.Text {
		raw = document.Indented(raw)
	}
	shown, _ := clip(string(raw), maxText)
	return shown
}

func (b *Bundle) narrow(kind string, ids []rowID, options ListOptions) (kept []rowID) {
	var wanted rowID
	if _, err := fmt.Sscanf(options.ID[strings.IndexByte(options.ID, '/')+1:], "%d/%d", &wanted.agent, &wanted.position); err == nil && wanted.spell(kind) == options.ID {
		ids = slices.DeleteFunc(slices.Clone(ids), func(id rowID) bool { return id != wanted })
	} else if options.ID != "" {
		return nil
	}
	if options.At == nil {
		return ids
	}
	target := options.At.In(b.source.Docs)
	for _, id := range ids {
		if entry := b.entry(kind, id); entry.Source.Contains(target) || slices.ContainsFunc(entry.Parts, func(part document.Value) bool { return part.Contains(target) }) {
			kept = append(kept, id)
		}
	}
	return kept
}

func (b *Bundle) entry(kind string, id rowID) agent.Entry {
	if kind != filesKind {
		return b.model.Agents[id.agent].Entry(kind, int(id.position))
	}
	doc := b.source.Docs[id.position]
	entry := agent.Entry{Source: doc.Root(), Title: agent.Made(doc.Path), Text: agent.Raw(doc)}
	if doc.Root().Kind() == document.Binary {
		entry.Role = "binary"
	}
	return entry
}

func (b *Bundle) rowIDs(ctx context.Context, query listQuery) ([]rowID, error) {
	b.listed.Lock()
	defer b.listed.Unlock()
	if b.listed.query == query {
		return b.listed.rows, nil
	}
	ids, err := b.candidates(query)
	if err == nil && query.search != "" {
		ids, err = b.search(ctx, query, ids)
	}
	if err != nil {
		return nil, err
	}
	b.listed.query, b.listed.rows = query, ids
	return ids, nil
}

func (b *Bundle) candidates(query listQuery) (ids []rowID, err error) {
	if query.kind == filesKind {
		for i := range b.source.Docs {
			ids = append(ids, rowID{position: int32(i)})
		}
		return ids, nil
	}
	owner, within := -1, rowID{position: -1}
	if query.agent != "" {
		if owner, err = findAgent(b.model, query.agent); err != nil {
			return nil, err
		}
	}
	if query.conversation != "" && (query.kind == agent.Messages || query.kind == agent.Timeline) {
		if _, within, err = parseRowID(b.model, query.conversation); err != nil {
			return nil, err
		}
		owner = int(within.agent)
	}
	for i, a := range b.model.Agents {
		if owner >= 0 && owner != i {
			continue
		}
		for position := range a.Positions(query.kind) {
			if within.position < 0 || a.Messages[position].Conversation == within.position {
				ids = append(ids, rowID{int32(i), int32(position)})
			}
		}
	}
	return ids, nil
}

func (b *Bundle) search(ctx context.Context, query listQuery, ids []rowID) (found []rowID, err error) {
	needle := newNeedle(query.search)
	for i, id := range ids {
		if i%2048 == 0 {
			if err := progress.Checkpoint(ctx, progress.Reading, i, len(ids)); err != nil {
				return nil, err
			}
		}
		entry := b.entry(query.kind, id)
		if needle.in(entry.Text) || needle.in(entry.Title) || needle.in(entry.Detail) {
			found = append(found, id)
		}
	}
	return found, nil
}

// A needle is text to find in any letter case.
type needle struct {
	lower   []byte
	ascii   bool
	scratch []byte
}

func newNeedle(text string) *needle {
	return &needle{lower: []byte(strings.ToLower(text)), ascii: !strings.ContainsFunc(text, func(r rune) bool { return r > '~' })}
}

func (n *needle) in(text agent.Text) bool {
	if text.IsBinary() {
		return false
	}
	haystack := text.PeekBytes()
	if !n.ascii {
		return bytes.Contains(bytes.ToLower(haystack), n.lower)
	}
	// bytes.ToLower decodes every character of a text with one accent in it.
	n.scratch = append(n.scratch[:0], haystack...)
	for i, c := range n.scratch {
		if c-'A' <= 'Z'-'A' {
			n.scratch[i] = c + 'a' - 'A'
		}
	}
	return bytes.Contains(n.scratch, n.lower)
}

func (b *Bundle) rows(kind string, ids []rowID, maxText int) []Row {
	const longestTitle = 4096
	rows, sources := make([]Row, len(ids)), make([]document.Value, len(ids))
	shown := func(text agent.Text, row *Row, maxText int) string {
		if text.IsBinary() {
			return ""
		}
		content := text.PeekBytes()
		if maxText > 0 {
			content = content[:min(len(content), maxText+1)]
		}
		clipped, cut := clip(string(content), maxText)
		row.Truncated = row.Truncated || cut
		return clipped
	}
	for i, id := range ids {
		entry, row := b.entry(kind, id), &rows[i]
		*row = Row{ID: id.spell(kind), Agent: int(id.agent), Role: entry.Role, Time: entry.Time.String()}
		row.Title, row.Text, row.Detail = shown(entry.Title, row, longestTitle), shown(entry.Text, row, maxText), shown(entry.Detail, row, maxText)
		if sources[i] = entry.Source; kind != filesKind {
			holder, _ := editableText(b.model.Agents[id.agent], kind, int(id.position))
			row.Editable = holder.Exists()
		}
	}
	for i, place := range document.Places(sources) {
		rows[i].File, rows[i].Path = place.File, place.Path
	}
	b.addCounts(kind, ids, rows)
	return rows
}

func (b *Bundle) addCounts(kind string, ids []rowID, rows []Row) {
	spoken := map[int32][]int{}
	for i, id := range ids {
		switch a := b.model.Agents[id.agent]; kind {
		case filesKind:
			rows[i].Count = len(b.source.Docs[id.position].Bytes())
		case agent.Skills:
			rows[i].Count = len(a.Skills[id.position].Files)
		case agent.Messages, agent.Timeline:
			rows[i].Conversation = rowID{id.agent, a.Messages[id.position].Conversation}.spell(agent.Conversations)
		case agent.Conversations, agent.People:
			if spoken[id.agent] == nil {
				spoken[id.agent] = a.MessagesBy(kind)
			}
			rows[i].Count = spoken[id.agent][id.position]
		}
	}
}

// findAgent looks an agent up by its name, and then by its position.
func findAgent(model *agent.Bundle, wanted string) (int, error) {
	var named []int
	for i, a := range model.Agents {
		if a.Name.Peek() == wanted {
			named = append(named, i)
		}
	}
	if len(named) == 1 {
		return named[0], nil
	}
	if position, err := strconv.Atoi(wanted); err == nil && position >= 0 && position < len(model.Agents) {
		return position, nil
	}
	return 0, refusal.ChooseAgent.Because("%q does not name just one of the file's agents.", wanted).Try("Choose one of: %s.", agentList(model))
}

func agentList(model *agent.Bundle) string {
	const most, longestName = 20, 200
	var names []string
	for i, a := range model.Agents[:min(len(model.Agents), most)] {
		if name := a.Name.Peek(); len(name) <= longestName {
			names = append(names, fmt.Sprintf("%d (%s)", i, name))
		} else {
			names = append(names, strconv.Itoa(i))
		}
	}
	return strings.Join(names, ", ")
}
