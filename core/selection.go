package core

import (
	"slices"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/refusal"
	"github.com/unbale/unbale/core/report"
)

var omittable = []agent.Kind{
	agent.Memories, agent.Conversations, agent.Messages, agent.Documents, agent.Skills, agent.Tools, agent.Schedules, agent.Logs,
}

// A selection marks what goes from one agent, by kind and position.
type selection struct {
	*agent.Agent
	marks map[agent.Kind][]bool
}

func listOf(kind agent.Kind) agent.Kind {
	if kind == agent.Messages {
		return agent.Timeline
	}
	return kind
}

func (s *selection) of(kind agent.Kind) []bool {
	if kind = listOf(kind); s.marks[kind] == nil {
		s.marks[kind] = make([]bool, s.Count(kind))
	}
	return s.marks[kind]
}

func (s *selection) markWhere(kind agent.Kind, goes func(position int) bool) {
	marks := s.of(kind)
	for i := range marks {
		marks[i] = marks[i] || goes(i)
	}
}

// leaveOut deletes what the user chose to, from the source's own documents, so
// that it is one mechanism for every target.
func (d *draft) leaveOut() error {
	dropsAgents := d.Agent != "" && len(d.model.Agents) > 1 && !d.rewrites()
	if len(d.Omit)+len(d.Remove)+len(d.OmitPeople) == 0 && d.Before == "" && d.OnlyPerson == "" && !dropsAgents {
		return nil
	}
	model, err := d.current()
	if err != nil {
		return err
	}
	selections, err := d.selections(model)
	if err != nil {
		return err
	}
	removal := &format.Removal{
		Bundle: model, Gone: map[document.Value]bool{}, Report: &d.report,
		Kinds: map[agent.Kind]bool{}, Whole: map[agent.Kind]bool{}, Named: map[string]bool{},
	}
	for _, kind := range d.Omit {
		removal.Whole[listOf(kind)] = true
	}
	removal.Whole[agent.Timeline] = removal.Whole[agent.Timeline] || removal.Whole[agent.Conversations]
	for i, s := range selections {
		switch {
		case dropsAgents && i != d.chosen:
			removal.Gone[s.Source] = true
			d.report.Add("agents", report.Dropped, 1, asAsked).Name(s.Name.Peek())
		case i == d.chosen || !d.rewrites():
			for position, goes := range s.of(agent.People) {
				removal.Named[s.People[position].Called()] = goes
			}
			s.cascade()
			s.addTo(removal)
		}
	}
	var patches []document.Patch
	if d.format.Sweep != nil {
		patches = d.format.Sweep(d.source, removal)
	}
	for v := range removal.Gone {
		patches = append(patches, document.Delete(v))
	}
	d.patch(patches)
	if dropsAgents {
		d.chosen = 0
	}
	return nil
}

const asAsked = "Left out, as you asked."

func (d *draft) selections(model *agent.Bundle) ([]*selection, error) {
	before := agent.ParseTime(d.Before)
	if d.Before != "" && before == 0 {
		return nil, refusal.BadOption.Because("%q is not a date that can be read in only one way.", d.Before).Try("Write it as YYYY-MM-DD.")
	}
	for _, kind := range d.Omit {
		if !slices.Contains(omittable, kind) {
			return nil, refusal.BadOption.Because("There is no kind %q to omit.", kind).Try("Choose from: %s.", strings.Join(omittable, ", "))
		}
	}
	selections := make([]*selection, len(model.Agents))
	for i, a := range model.Agents {
		s := &selection{a, map[agent.Kind][]bool{}}
		selections[i] = s
		for _, kind := range d.Omit {
			s.markWhere(kind, func(int) bool { return true })
		}
		for _, kind := range []agent.Kind{agent.Timeline, agent.Memories, agent.Logs} {
			s.markWhere(kind, func(i int) bool {
				// A message without a time cannot be shown to be late enough.
				return before != 0 && a.Entry(kind, i).Time < before && (kind != agent.Memories || a.Memories[i].Time != 0)
			})
		}
	}
	for _, text := range d.Remove {
		kind, id, err := parseRowID(model, text)
		if err != nil {
			return nil, err
		}
		if kind == agent.Instructions && int(id.position) >= len(model.Agents[id.agent].Instructions) {
			return nil, refusal.BadOption.Because("The persona's fields cannot be removed as rows.").Try("Edit them instead.")
		}
		selections[id.agent].of(kind)[id.position] = true
	}
	return selections, d.selectPeople(selections)
}

func (d *draft) selectPeople(selections []*selection) error {
	mark := func(wanted string, others bool) error {
		found := false
		for owner, s := range selections {
			s.markWhere(agent.People, func(i int) bool {
				is := strings.EqualFold(s.People[i].Called(), wanted) || rowID{agent: int32(owner), position: int32(i)}.spell(agent.People) == wanted
				found = found || is
				return is != others
			})
		}
		if !found {
			return refusal.BadOption.Because("Nobody in the bundle is called %q.", wanted).Try("Scan the file, or list its people, to see their names.")
		}
		return nil
	}
	for _, wanted := range d.OmitPeople {
		if err := mark(wanted, false); err != nil {
			return err
		}
	}
	if d.OnlyPerson != "" {
		return mark(d.OnlyPerson, true)
	}
	return nil
}

// cascade marks what cannot stay without the things that are already marked.
func (s *selection) cascade() {
	people, conversations, messages := s.of(agent.People), s.of(agent.Conversations), s.of(agent.Timeline)
	s.markWhere(agent.Memories, func(i int) bool { return s.Memories[i].About > 0 && people[s.Memories[i].About-1] })

	// The agent's half of a talk with those who go is about them too.
	lostSomeone, keptSomeone := make([]bool, len(conversations)), make([]bool, len(conversations))
	for _, m := range s.Messages {
		if m.Role == agent.FromUser {
			lostSomeone[m.Conversation] = lostSomeone[m.Conversation] || people[m.Author]
			keptSomeone[m.Conversation] = keptSomeone[m.Conversation] || !people[m.Author]
		}
	}
	s.markWhere(agent.Conversations, func(i int) bool { return lostSomeone[i] && !keptSomeone[i] })
	s.markWhere(agent.Timeline, func(i int) bool {
		m := &s.Messages[i]
		return conversations[m.Conversation] || m.Role == agent.FromUser && people[m.Author] || m.Role == agent.Summary && lostSomeone[m.Conversation]
	})

	// What was there only for the messages goes with the last of them.
	talking, spoke, needed := make([]bool, len(conversations)), make([]bool, len(people)), make([]bool, len(people))
	for i, m := range s.Messages {
		talking[m.Conversation] = talking[m.Conversation] || !messages[i]
		if m.Role == agent.FromUser {
			spoke[m.Author], needed[m.Author] = true, needed[m.Author] || !messages[i]
		}
	}
	for i, m := range s.Memories {
		if m.About > 0 && !s.of(agent.Memories)[i] {
			needed[m.About-1] = true
		}
	}
	hadMessages := s.MessagesBy(agent.Conversations)
	s.markWhere(agent.Conversations, func(i int) bool { return !talking[i] && hadMessages[i] > 0 })
	s.markWhere(agent.People, func(i int) bool { return spoke[i] && !needed[i] })
}

func (s *selection) addTo(removal *format.Removal) {
	for _, kind := range agent.Kinds {
		for i, goes := range s.marks[kind] {
			if !goes {
				continue
			}
			entry, counted := s.Entry(kind, i), kind
			if kind == agent.Timeline {
				counted = s.Messages[i].Role.Kind()
			}
			if kind == agent.Timeline || !removal.Gone[entry.Source] { // agents share blocks and tools
				item := removal.Report.Add(counted, report.Dropped, 1, asAsked)
				if kind != agent.Timeline && kind != agent.Logs {
					item.Name(entry.Title.Peek())
				}
			}
			removal.Kinds[kind] = true
			for _, v := range append([]document.Value{entry.Source}, entry.Parts...) {
				if v.Exists() {
					removal.Gone[v] = true
				}
			}
		}
	}
}
