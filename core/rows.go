package core

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/refusal"
)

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

type rowID struct {
	agent, position int32
	// file is one of a skill's files, counted from 1, where position is the skill's.
	file int32
}

func (id rowID) spell(kind agent.Kind) string {
	if kind == agent.Timeline {
		kind = agent.Messages
	}
	if id.file > 0 {
		return fmt.Sprintf("%s/%d/%d/%d", kind, id.agent, id.position, id.file)
	}
	return fmt.Sprintf("%s/%d/%d", kind, id.agent, id.position)
}

func splitRowID(text string) (kind agent.Kind, id rowID, ok bool) {
	kind, numbers, _ := strings.Cut(text, "/")
	fields := []*int32{&id.agent, &id.position, &id.file}
	for i, number := range strings.SplitN(numbers, "/", len(fields)) {
		n, _ := strconv.ParseInt(number, 10, 32) // a bad one is not spelt the same again
		*fields[i] = int32(n)
	}
	return kind, id, min(id.agent, id.position) >= 0 && id.spell("") == "/"+numbers
}

// parseRowID finds the thing that a row's id names.
func parseRowID(model *agent.Bundle, text string) (agent.Kind, rowID, error) {
	kind, id, ok := splitRowID(text)
	if ok && id.file == 0 && int(id.agent) < len(model.Agents) && model.Agents[id.agent].Has(kind, int(id.position)) {
		return kind, id, nil
	}
	return "", id, refusal.BadOption.Because("No row has the id %q.", text).Try("Use an id that list returned for this file.")
}

func (b *Bundle) entry(kind string, id rowID) agent.Entry {
	if kind != filesKind {
		return b.model.Agents[id.agent].Entry(kind, int(id.position))
	}
	var entry agent.Entry
	if id.file > 0 {
		skill := &b.model.Agents[id.agent].Skills[id.position]
		file := skill.Files[id.file-1]
		entry = agent.Entry{Source: skill.Source, Parts: file.Content.Sources(), Title: agent.Made(file.Path), Text: file.Content}
	} else {
		doc := b.source.Docs[id.position]
		entry = agent.Entry{Source: doc.Root(), Title: agent.Made(doc.Path), Text: agent.Raw(doc)}
	}
	if entry.Text.IsBinary() {
		entry.Role = "binary"
	}
	return entry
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
			rows[i].Count = b.fileSize(id)
		case agent.Skills:
			rows[i].Count = len(a.Skills[id.position].Files)
		case agent.Messages, agent.Timeline:
			rows[i].Conversation = rowID{agent: id.agent, position: a.Messages[id.position].Conversation}.spell(agent.Conversations)
		case agent.Conversations, agent.People:
			if spoken[id.agent] == nil {
				spoken[id.agent] = a.MessagesBy(kind)
			}
			rows[i].Count = spoken[id.agent][id.position]
		}
	}
}

func (b *Bundle) fileSize(id rowID) int {
	if id.file > 0 {
		return len(b.entry(filesKind, id).Text.PeekBytes())
	}
	return b.source.Docs[id.position].Length()
}
