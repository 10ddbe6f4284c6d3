package character

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format/internal/elizachar"
	"github.com/unbale/unbale/core/limit"
	"github.com/unbale/unbale/core/scan"
)

// Fields are a character as Eliza's character API has it, which is what an editor shows.
type Fields struct {
	Name            string    `json:"name"`
	Username        string    `json:"username"`
	System          string    `json:"system"`
	Bio             []string  `json:"bio"`
	Adjectives      []string  `json:"adjectives"`
	Topics          []string  `json:"topics"`
	Style           Style     `json:"style"`
	PostExamples    []string  `json:"postExamples"`
	MessageExamples []Example `json:"messageExamples"`
}

// Style is directions for every reply, for chats and for posts.
type Style struct {
	All  []string `json:"all"`
	Chat []string `json:"chat"`
	Post []string `json:"post"`
}

// An Example is one example conversation.
type Example struct {
	Examples []Line `json:"examples"`
}

// A Line is one turn of an example.
type Line struct {
	Name    string `json:"name"`
	Content struct {
		Text    string   `json:"text"`
		Actions []string `json:"actions,omitzero"`
	} `json:"content"`
}

func peekAll(texts []agent.Text) (all []string) {
	for _, text := range texts {
		all = append(all, text.Peek())
	}
	return all
}

// Read returns the fields of a character of any generation, given a way to look
// them up. lore is left to the mend that appends it to bio.
func Read(get func(name string) document.Value) Fields {
	var a agent.Agent
	elizachar.Read(get, &a)
	p := &a.Persona
	f := Fields{
		Name: a.Name.Peek(), Username: get("username").Text(), System: get("system").Text(),
		Bio: peekAll(agent.TextsOf(get("bio"))), Adjectives: peekAll(p.Adjectives), Topics: peekAll(p.Topics), PostExamples: peekAll(p.Posts),
		Style: Style{peekAll(p.Style), peekAll(p.ChatStyle), peekAll(p.PostStyle)},
	}
	for _, lines := range p.Examples {
		example := Example{Examples: make([]Line, len(lines))}
		for i, line := range lines {
			turn := &example.Examples[i]
			turn.Name, turn.Content.Text, turn.Content.Actions = elizachar.Speaker(line.Speaker.Peek(), f.Name), line.Text.Peek(), peekAll(line.Actions)
		}
		f.MessageExamples = append(f.MessageExamples, example)
	}
	return f
}

// JSON returns the style as an object.
func (s Style) JSON() []byte {
	return document.Make(func(out *document.Builder) {
		out.Key("all").Strings(s.All...).Key("chat").Strings(s.Chat...).Key("post").Strings(s.Post...)
	})
}

// JSON returns the fields as an object.
func (f Fields) JSON() []byte {
	return document.Make(func(out *document.Builder) {
		out.Key("name").String(f.Name).Key("username").String(f.Username).Key("system").String(f.System).Key("bio").Strings(f.Bio...)
		out.Key("adjectives").Strings(f.Adjectives...).Key("topics").Strings(f.Topics...).Key("style").Raw(f.Style.JSON())
		out.Key("postExamples").Strings(f.PostExamples...).Key("messageExamples").Array(func() {
			for _, example := range f.MessageExamples {
				out.Raw(example.json())
			}
		})
	})
}

func (e Example) json() []byte {
	return document.Make(func(out *document.Builder) {
		out.Key("examples").Array(func() {
			for _, line := range e.Examples {
				out.Object(func() {
					out.Key("name").String(line.Name).Key("content").Object(func() {
						if out.Key("text").String(line.Content.Text); len(line.Content.Actions) > 0 {
							out.Key("actions").Strings(line.Content.Actions...)
						}
					})
				})
			}
		})
	})
}

// Masked returns the fields without the secrets that their shape gives away.
func (f Fields) Masked() Fields {
	return Read(scan.MaskJSON(f.JSON(), scan.Mask).Get)
}

// An Issue is a place where Eliza's character API would refuse the fields.
type Issue struct {
	Path    string `json:"path"`
	Message string `json:"message"`
}

// A Length is that of a field with a limit, in UTF-16 units.
type Length struct {
	Length int `json:"length"`
	Limit  int `json:"limit"`
}

// A Review is the verdict of Eliza's character API. Loading a file and importing
// an archive apply none of these rules.
type Review struct {
	Problems []Issue           `json:"problems"`
	Lengths  map[string]Length `json:"lengths"`
}

// Review applies the rules of Eliza's character API.
func (f Fields) Review() Review {
	const longestUsername, longestTrait = 50, 100
	r := Review{Lengths: map[string]Length{}}
	require := func(path string, met bool) {
		if !met {
			r.Problems = append(r.Problems, Issue{path, "This cannot be empty."})
		}
	}
	measure := func(path, text string, longest int) {
		length := document.UTF16Length(text)
		if r.Lengths[path] = (Length{length, longest}); length > longest {
			r.Problems = append(r.Problems, Issue{path, "This has " + limit.Count(length) + " characters, and the limit is " + limit.Count(longest) + "."})
		}
	}
	require("name", f.Name != "")
	measure("name", f.Name, elizachar.LongestName)
	measure("username", f.Username, longestUsername)
	measure("system", f.System, elizachar.LongestSystem)
	for i, list := range [][]string{f.Adjectives, f.Topics} {
		for position, trait := range list {
			path := fmt.Sprintf("%s.%d", []string{"adjectives", "topics"}[i], position)
			require(path, trait != "")
			measure(path, trait, longestTrait)
		}
	}
	for i, example := range f.MessageExamples {
		require(fmt.Sprintf("messageExamples.%d.examples", i), len(example.Examples) > 0)
		for turn, line := range example.Examples {
			require(fmt.Sprintf("messageExamples.%d.examples.%d.name", i, turn), line.Name != "")
			require(fmt.Sprintf("messageExamples.%d.examples.%d.content.text", i, turn), line.Content.Text != "")
		}
	}
	return r
}

// RandomName returns a name for a new agent.
func RandomName() string {
	names := strings.Fields("Alder Aster Basil Bramble Briar Cedar Clover Comet Coral Dune Ember Fennel Fern Flint Hazel Heron Indigo Juniper " +
		"Kestrel Lark Linden Lumen Maple Marlin Mica Moss Nova Onyx Orion Pebble Quill Reed Rowan Sable Sage Sorrel Tansy Thistle Vesper Wren")
	return names[rand.IntN(len(names))] //nolint:gosec // nothing rests on it
}

// Edit returns the patches that give a character the fields in changes. holders
// are the objects that have a copy of it; the first is the one that counts. What
// is equal to the present value keeps its bytes, with any members that it has beside.
func Edit(changes document.Value, holders ...document.Value) (patches []document.Patch) {
	wanted := document.Nested(Read(changes.Get).JSON())
	for i, holder := range holders {
		present := document.Nested(Read(holder.Get).JSON())
		for field := range wanted.Members() {
			name := string(field.Name())
			switch old := holder.Get(name); {
			case !changes.Get(name).Exists() || i > 0 && !old.Exists():
			case old.Exists() && slices.Equal(field.Raw(), present.Get(name).Raw()):
			case old.Kind() == document.Object:
				for member := range field.Members() {
					patches = append(patches, document.Set(old, string(member.Name()), member.Raw()))
				}
			case name == "messageExamples" && old.Len() == present.Get(name).Len():
				patches = append(patches, document.Set(holder, name, keepingUnchanged(field, present.Get(name), old)))
			default:
				patches = append(patches, document.Set(holder, name, field.Raw()))
			}
		}
	}
	return patches
}

// keepingUnchanged returns the wanted list, in which each example that is also
// among the present ones has its original bytes.
func keepingUnchanged(wanted, present, original document.Value) []byte {
	originals, spellings := slices.Collect(original.Elements()), map[string][]byte{}
	for i, example := range slices.Collect(present.Elements()) {
		spellings[string(example.Raw())] = originals[i].Raw()
	}
	out := document.NewBuilder(wanted.Length())
	return out.Array(func() {
		for example := range wanted.Elements() {
			if kept, unchanged := spellings[string(example.Raw())]; unchanged {
				out.Raw(kept)
			} else {
				out.Raw(example.Raw())
			}
		}
	}).Bytes()
}
