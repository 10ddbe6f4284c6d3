package core

import (
	"slices"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/progress"
	"github.com/unbale/unbale/core/refusal"
	"github.com/unbale/unbale/core/report"
)

// keepFormat finishes an export that changes only what it must.
func (d *draft) keepFormat(withoutSecrets *format.Source) (err error) {
	// Removing secrets changes no count, so that alone is no reason to read the file again.
	model := d.model
	if d.source != withoutSecrets {
		if model, err = d.current(); err != nil {
			return err
		}
	}
	for _, kind := range []agent.Kind{agent.Instructions, agent.Memories, agent.Conversations, agent.Messages, agent.ToolCalls,
		agent.Documents, agent.Skills, agent.Tools, agent.Schedules, agent.Logs} {
		d.report.Add(kind, report.Kept, countDistinct(model, kind), "As in the source, with any fields that Unbale does not know.")
	}
	if d.source.Quoted {
		d.report.Add("encoding", report.Changed, 1, format.DoubleEncoded.Mend)
		d.source = d.source.Repacked(d.source.Docs, format.Upload{})
	}
	if err := d.alter(); err != nil {
		return err
	}
	if d.FreshIDs && d.format.FreshIDs != nil {
		d.patch(d.format.FreshIDs(d.source))
		d.report.Add("ids", report.Changed, 1, "Every id was replaced by a fresh one, and every reference follows.")
	}
	d.read = nil // mending can have its memory
	d.finish(d.Bundle.source)
	if d.Exact {
		return nil
	}
	return d.mend()
}

// countDistinct counts a thing that several agents share once.
func countDistinct(model *agent.Bundle, kind agent.Kind) (count int) {
	if len(model.Agents) == 1 {
		return model.Agents[0].Count(kind)
	}
	owners := map[document.Value]*agent.Agent{}
	for _, a := range model.Agents {
		for i := range a.Positions(kind) {
			if source := a.Entry(kind, i).Source; !source.Exists() || owners[source] == nil || owners[source] == a {
				owners[source] = a
				count++
			}
		}
	}
	return count
}

// alter gives the agent the name and the models that the user chose.
func (d *draft) alter() error {
	if d.Name == "" && d.Model == (agent.ModelChoice{}) {
		return nil
	}
	model, err := d.current()
	if err != nil {
		return err
	}
	a := model.Agents[d.chosen]
	var patches []document.Patch
	if d.Model != (agent.ModelChoice{}) {
		if patches, err = d.format.SetModel(a, d.Model); err != nil {
			return err
		}
		d.report.Add("model", report.Changed, 1, "Set as you asked.")
	}
	if d.Name != "" {
		patches = append(patches, d.format.Rename(d.source, a, d.Name)...)
		d.report.Add("name", report.Changed, 1, renamed)
	}
	d.patch(patches)
	return nil
}

const renamed = "Renamed, as you asked. Mentions of the old name in text are unchanged."

// finish brings digests and rendered copies up to date, if anything has changed.
func (d *draft) finish(before *format.Source) {
	if d.source == before || d.format.Finish == nil {
		return
	}
	if patches := d.format.Finish(before, d.source); len(patches) > 0 {
		d.patch(patches)
		const reason = "Checksums and rendered copies were brought up to date with the changes."
		d.report.Add("derived values", report.Changed, 1, reason).Count = 1
	}
}

// mend applies the importer's fixes until it has no more. One fix can uncover
// another fault, as when a missing list is added and can then be filled.
func (d *draft) mend() error {
	const mostRounds = 8
	for round := 0; ; round++ {
		verdict := d.verdict
		if d.source != d.Bundle.source {
			verdict = func() *format.Verdict { return d.format.Judge(d.source) }
		}
		v := verdict()
		if len(v.Fixes()) == 0 || round == mostRounds {
			return d.settle(v)
		}
		if err := progress.Checkpoint(d.ctx, progress.Writing, 0, 0); err != nil {
			return err
		}
		v.ReportMends(&d.report)
		before := d.source
		d.patch(v.Fixes())
		d.finish(before)
	}
}

// settle refuses what is left that the importer would, and passes on the rest.
func (d *draft) settle(v *format.Verdict) error {
	problems := v.Problems()
	blocker, blocked := v.Blocker()
	if at := slices.IndexFunc(problems, func(p format.Problem) bool { return p.Mendable }); !blocked && at >= 0 {
		blocker, blocked = problems[at], true
	}
	if blocked {
		return refusal.Unmendable.Because("%s would refuse this file, and Unbale cannot mend it. %s", d.format.Platform, blocker).At(blocker.Place().String())
	}
	if len(problems) == 0 && d.format.Folder == "" { // a package is also judged by its packed size
		d.accepted = v.Creates
	}
	for _, problem := range problems {
		d.report.Warn("%s", problem.Message)
	}
	for _, warning := range v.Warnings {
		d.report.Warn("%s", warning)
	}
	return nil
}
