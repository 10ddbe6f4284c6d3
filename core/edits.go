package core

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format/aistack"
	"github.com/unbale/unbale/core/format/character"
	"github.com/unbale/unbale/core/refusal"
	"github.com/unbale/unbale/core/report"
	"github.com/unbale/unbale/core/scan"
)

// Edits are changes to an agent. Whatever they do not name keeps its bytes.
type Edits struct {
	// Text is new text, by the id of a [Row] that is editable.
	Text map[string]string `json:"text"`
	// Place is a new place, by the id of a memory's row. It decides where a
	// conversion puts the memory.
	Place map[string]agent.Place `json:"place"`
	// Character is a JSON object with some of the [character.Fields], for a
	// source that is an Eliza archive or character.
	Character jsontext.Value `json:"character"`
}

// Character returns the character to edit, or nil if the format has none.
func (b *Bundle) Character() *character.Fields {
	if b.format.Character == nil {
		return nil
	}
	holders := b.format.Character(b.source)
	return new(character.Read(func(name string) document.Value {
		at := slices.IndexFunc(holders, func(holder document.Value) bool { return holder.Get(name).Exists() })
		return holders[max(at, 0)].Get(name)
	}))
}

// Templates lists what [Template] takes.
func Templates() []string { return append([]string{"blank"}, aistack.Types...) }

// Template returns a new agent's file: a blank character, or one of aistack's types.
func Template(name string) ([]byte, error) {
	switch {
	case name == "blank":
		return document.Indented(character.Fields{Name: character.RandomName()}.JSON()), nil
	case slices.Contains(aistack.Types, name):
		return aistack.Template(name), nil
	}
	return nil, refusal.BadOption.Because("There is no template %q.", name).Try("Choose one of: %s.", strings.Join(Templates(), ", "))
}

// editableText finds the one string that holds a row's text, alone or under a heading.
func editableText(a *agent.Agent, kind agent.Kind, position int) (holder document.Value, text agent.Text) {
	isPersona := kind == agent.Instructions && position >= len(a.Instructions)
	if kind != agent.Instructions && kind != agent.Memories && kind != agent.Documents && kind != agent.Skills && kind != agent.Schedules {
		return holder, text
	}
	entry := a.Entry(kind, position)
	if text = entry.Text; kind == agent.Instructions && text.IsEmpty() {
		return entry.Source, text
	}
	if sources := text.Sources(); len(sources) == 1 && sources[0].IsText() && (!isPersona || text.Value().Exists()) {
		if text.Value().Exists() || strings.HasSuffix(strings.TrimSpace(sources[0].Text()), strings.TrimSpace(text.Peek())) {
			return sources[0], text
		}
	}
	return holder, text
}

// applyEdits patches the source. What a user types is held to the same rule on
// secrets as what the file had.
func (d *draft) applyEdits() error {
	if len(d.Edits.Text)+len(d.Edits.Place)+len(d.Edits.Character) == 0 {
		return nil
	}
	model, err := d.current()
	if err != nil {
		return err
	}
	clean := func(text string) string {
		if d.KeepSecrets {
			return text
		}
		masked := d.mask(text)
		if masked != text {
			d.report.Add("secrets", report.Dropped, 1, secretsReplaced)
		}
		return masked
	}
	var patches []document.Patch
	for _, rowID := range slices.Sorted(maps.Keys(d.Edits.Text)) {
		kind, id, err := parseRowID(model, rowID)
		if err != nil {
			return err
		}
		holder, text := editableText(model.Agents[id.agent], kind, int(id.position))
		if !holder.Exists() {
			return refusal.BadOption.Because("The text of the row %q cannot be edited.", rowID)
		}
		heading := ""
		if whole := holder.Text(); !text.Value().Exists() && !text.IsEmpty() {
			heading = whole[:strings.LastIndex(whole, strings.TrimSpace(text.Peek()))]
		}
		written := heading + clean(d.Edits.Text[rowID])
		patches = append(append(patches, document.ReplaceText(holder, written)), d.editCopies(holder, written)...)
		d.report.Add(kind, report.Changed, 1, edited)
	}
	if len(d.Edits.Character) > 0 {
		changes := scan.MaskJSON(d.Edits.Character, clean)
		if d.format.Character == nil || changes.Kind() != document.Object {
			return refusal.BadOption.Because("Only an Eliza archive or character has a character to edit, and the edits must be an object.")
		}
		made := character.Edit(changes, d.format.Character(d.source)...)
		d.report.Add("character", report.Changed, min(len(made), 1), edited)
		patches = append(patches, made...)
	}
	if err := d.notePlaces(model); err != nil {
		return err
	}
	d.patch(patches)
	return nil
}

const edited = "Edited, as you asked."

// editCopies changes the same text in the character's other holder, where the
// old one would otherwise stay.
func (d *draft) editCopies(original document.Value, text string) (patches []document.Patch) {
	if d.format.Character == nil {
		return nil
	}
	for _, holder := range d.format.Character(d.source)[1:] {
		for twin := range holder.All() {
			if twin != original && twin.IsText() && twin.Text() == original.Text() {
				patches = append(patches, document.ReplaceText(twin, text))
			}
		}
	}
	return patches
}

// A memoryKey finds a memory again after others have been left out.
type memoryKey struct {
	label string
	nth   int
}

func keysOf(memories []agent.Memory) []memoryKey {
	keys, seen := make([]memoryKey, len(memories)), map[string]int{}
	for i, m := range memories {
		label := m.Label.Peek() + "\x00" + m.Source.Get("id").Text()
		keys[i] = memoryKey{label, seen[label]}
		seen[label]++
	}
	return keys
}

func (d *draft) notePlaces(model *agent.Bundle) error {
	d.places = map[memoryKey]agent.Place{}
	keys := keysOf(model.Agents[d.chosen].Memories)
	for rowID, place := range d.Edits.Place {
		kind, id, err := parseRowID(model, rowID)
		if err != nil {
			return err
		}
		if kind != agent.Memories || !slices.Contains([]agent.Place{agent.Rules, agent.Self, agent.User, agent.InContext, agent.Recalled}, place) {
			return refusal.BadOption.Because("Only a memory has a place, which is instructions, persona, user, context or recall.")
		}
		if int(id.agent) == d.chosen {
			d.places[keys[id.position]] = place
		}
	}
	if len(d.places) > 0 && !d.rewrites() {
		d.report.Warn("A memory's place decides where it lands in another format, so it changes nothing here.")
	}
	return nil
}

func (d *draft) reassign(a *agent.Agent) {
	if len(d.places) == 0 {
		return
	}
	a.Memories = slices.Clone(a.Memories)
	for i, key := range keysOf(a.Memories) {
		if place, moved := d.places[key]; moved {
			a.Memories[i].Place, a.Memories[i].Stock = place, false
			d.report.Add("places", report.Changed, 1, "Reassigned, as you asked.").Name(a.Memories[i].Label.Peek())
		}
	}
}
