package core

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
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
	// Skill is the id of a row of "skills". It makes "files" list that skill's own.
	Skill string `json:"skill"`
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

// filesKind lists the archive's own files, which belong to no agent.
const filesKind = "files"

var listable = append(slices.Clip(agent.Kinds), agent.Messages, filesKind)

type listQuery struct{ kind, search, agent, conversation, skill string }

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
	ids, err := b.rowIDs(ctx, listQuery{kind, options.Search, options.Agent, options.Conversation, options.Skill})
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
	if options.ID != "" {
		_, wanted, isID := splitRowID(options.ID)
		if !isID || wanted.spell(kind) != options.ID || !slices.Contains(ids, wanted) {
			return nil
		}
		ids = []rowID{wanted}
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
		return b.files(query.skill)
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
				ids = append(ids, rowID{agent: int32(i), position: int32(position)})
			}
		}
	}
	return ids, nil
}

// files returns the archive's files, or those of one skill.
func (b *Bundle) files(skill string) (ids []rowID, err error) {
	if skill == "" {
		for i := range b.source.Docs {
			ids = append(ids, rowID{position: int32(i)})
		}
		return ids, nil
	}
	kind, id, err := parseRowID(b.model, skill)
	if err != nil {
		return nil, err
	}
	if kind != agent.Skills {
		return nil, refusal.BadOption.Because("%q is not the id of a skill.", skill)
	}
	for range b.model.Agents[id.agent].Skills[id.position].Files {
		id.file++
		ids = append(ids, id)
	}
	return ids, nil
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
