package workspace

import (
	"slices"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
)

var (
	aboutThem = &agent.Loss{Kind: "records of people", Reason: "A person's context, credentials, logins, jobs and rights go with them."}
	echo      = &agent.Loss{Kind: "copies", Reason: "Partial replies, stray results and the task in progress repeat what was left out."}
)

// Sweep removes the rest of what a package holds of the people and messages that go.
func Sweep(src *format.Source, removal *format.Removal) (patches []document.Patch) {
	f := Of(src)
	if removal.Kinds[agent.Timeline] {
		f.sweepSessions(removal)
	}
	// Someone who only loses their messages keeps their rights.
	gone := map[string]bool{}
	for _, person := range removal.Bundle.Agents[0].People {
		if removal.Named[person.Called()] {
			gone[person.Called()] = true
		} else {
			delete(removal.Gone, person.Source)
		}
	}
	if len(gone) == 0 {
		return nil
	}
	for folder, owner := range map[string]func(string) string{
		users:   stem,
		Secrets: func(name string) string { return strings.TrimPrefix(stem(name), "user-") },
		Logins:  func(name string) string { return strings.SplitN(stem(name), "-", 2)[0] },
	} {
		for name, file := range f.Under(folder) {
			if gone[owner(name)] {
				removal.Also(file, aboutThem)
			}
		}
	}
	for job := range f.File(Cron).Objects() {
		if gone[job.Get("to").Text()] {
			removal.Also(job, aboutThem)
		}
	}
	for _, list := range []document.Value{f.File(Config).Get("allowlist"), f.File(Access).Get("strategyOverride").Get("allowlist"), f.File("data/voice.json")} {
		for id := range list.Elements() {
			if gone[id.Text()] {
				removal.Also(id, aboutThem)
			}
		}
	}
	for _, channel := range f.Under("data/channels/") {
		admins := strings.Split(channel.Get("adminIds").Text(), ",")
		if rest := slices.DeleteFunc(slices.Clone(admins), func(id string) bool { return gone[strings.TrimSpace(id)] }); len(rest) < len(admins) {
			patches = append(patches, document.ReplaceText(channel.Get("adminIds"), strings.Join(rest, ",")))
		}
	}
	return patches
}

func (f Folder) sweepSessions(removal *format.Removal) {
	removal.Also(f.File("data/activity.json"), echo)
	thinned := map[*document.Doc]bool{}
	for v := range removal.Gone {
		thinned[v.Doc()] = !removal.Gone[v.Doc().Root()]
	}
	for _, aside := range removal.Bundle.Agents[0].Asides {
		if aside.Source.Doc().IsLines() && thinned[aside.Source.Doc()] {
			removal.Also(aside.Source, echo)
		}
	}
}
