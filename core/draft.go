package core

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/limit"
	"github.com/unbale/unbale/core/progress"
	"github.com/unbale/unbale/core/refusal"
	"github.com/unbale/unbale/core/report"
	"github.com/unbale/unbale/core/scan"
)

// A draft is an export under way. Each step patches the documents and reports
// why; a step with nothing to change costs no copy.
type draft struct {
	*Bundle
	ExportOptions
	ctx    context.Context
	target *format.Format

	source *format.Source
	// read is the model of source, or nil if that has changed since.
	read *agent.Bundle
	// chosen is the position of the agent that the export is about.
	chosen    int
	agentName string
	places    map[memoryKey]agent.Place
	upload    format.Upload
	report    report.Report
	// stream, if there is one, takes the writer's output, and source then has no documents.
	stream *stream
	// accepted is what an import would create, if mending has found no problem left.
	accepted map[string]int
}

func (b *Bundle) newDraft(ctx context.Context, options ExportOptions) (*draft, error) {
	target, err := formatByID(cmp.Or(options.Format, b.format.ID))
	if err != nil {
		return nil, err
	}
	return b.newDraftFor(ctx, options, target)
}

func (b *Bundle) newDraftFor(ctx context.Context, options ExportOptions, target *format.Format) (d *draft, err error) {
	d = &draft{Bundle: b, ExportOptions: options, ctx: ctx, target: target, source: b.source, read: b.model}
	if options.Name != "" {
		if d.Name = agent.OneLine(document.Storable([]byte(b.mask(options.Name)))); d.Name == "" {
			return nil, refusal.BadOption.Because("The new name is blank.")
		}
	}
	if err := d.checkOptions(); err != nil {
		return nil, err
	}
	if d.chosen, err = d.chooseAgent(); err != nil {
		return nil, err
	}
	d.agentName = cmp.Or(d.Name, b.model.Agents[d.chosen].Name.Peek())
	return d, ctx.Err()
}

// checkOptions refuses those that would otherwise be silently without effect.
func (d *draft) checkOptions() error {
	switch {
	case d.Public && d.KeepSecrets:
		return refusal.BadOption.Because("A public copy cannot keep credentials.").Try("Choose one or the other.")
	case d.Gzip && !d.target.Compressible:
		return refusal.BadOption.Because("%s's importer does not take gzip.", d.target.Platform).Try("Only aistack's does.")
	case d.Model != agent.ModelChoice{} && d.target.SetModel == nil:
		return refusal.BadOption.Because("Only a Letta file has a model to choose.")
	case d.IncludeBrowserState && !d.KeepSecrets:
		return refusal.BadOption.Because("Browser state is live logins, so it travels only with the credentials.").
			Try("Keep the secrets too, and encrypt the output.")
	}
	return nil
}

// rewrites reports whether the output comes from a writer, not from patches.
// An allow-list can only be met by starting from nothing.
func (d *draft) rewrites() bool { return d.target != d.format || d.Public }

// chooseAgent takes the agent that talks to people, unless the user chose.
func (d *draft) chooseAgent() (int, error) {
	if d.Agent != "" {
		return findAgent(d.model, d.Agent)
	}
	var talking []int
	for i, a := range d.model.Agents {
		if !a.Background {
			talking = append(talking, i)
		}
	}
	if len(talking) != 1 && len(d.model.Agents) > 1 && (d.rewrites() || d.Name != "") {
		return 0, refusal.ChooseAgent.Because("The file holds %d agents, and none is plainly the main one.", len(d.model.Agents)).
			Try("Choose one of: %s.", agentList(d.model))
	}
	return append(talking, 0)[0], nil
}

func (d *draft) patch(patches []document.Patch) {
	if len(patches) > 0 {
		d.source, d.read = d.source.With(patches), nil
	}
}

func (d *draft) current() (model *agent.Bundle, err error) {
	if d.read == nil {
		d.read, err = d.format.Read(d.source)
	}
	return d.read, err
}

func (d *draft) compose() error {
	for _, item := range d.leftBehind.Items {
		d.report.Items = append(d.report.Items, new(*item))
	}
	d.report.Warnings = slices.Clone(d.summary.Warnings)
	namespace := d.startNamespace()
	if d.format.Folder != "" { // the package that it came in is no more
		d.source = d.source.Repacked(d.source.Docs, format.Upload{})
	}

	// Secrets go first: a field that is left out later still tells which value
	// to look for everywhere else.
	if err := d.removeSecrets(); err != nil {
		return err
	}
	withoutSecrets := d.source
	if err := d.applyEdits(); err != nil {
		return err
	}
	if err := d.leaveOut(); err != nil {
		return err
	}
	d.withholdLogins()
	if len(d.source.Docs) == 0 {
		return refusal.NothingLeft.New()
	}
	if err := progress.Checkpoint(d.ctx, progress.Writing, 0, 0); err != nil {
		return err
	}
	finish := func() error { return d.keepFormat(withoutSecrets) }
	if d.rewrites() {
		finish = func() error { return d.convert(namespace()) }
	}
	if err := finish(); err != nil {
		return err
	}
	d.upload = format.Upload{Entries: len(d.source.Docs), Size: d.source.Size() + d.stream.length()}
	d.warnOfSize(d.upload)
	return nil
}

func (d *draft) warnOfSize(upload format.Upload) {
	if d.target.SizeWarning == nil {
		return
	}
	if warning := d.target.SizeWarning(upload); warning != "" {
		d.report.Warn("%s", warning)
	}
}

func (d *draft) withholdLogins() {
	if d.format.Logins == nil || d.IncludeBrowserState {
		return
	}
	var patches []document.Patch
	for _, file := range d.format.Logins(d.source) {
		patches = append(patches, document.Delete(file))
		d.report.Add("browser state", report.Dropped, 1, "These are live logins, which travel only on request.").Path(file.Doc().Path)
	}
	d.patch(patches)
}

const secretsReplaced = "Keys and tokens in the text were replaced by a marker that names what stood there."

func (d *draft) removeSecrets() error {
	removal, err := d.scanner.Remove(d.ctx, scan.Choice{KeepSecrets: d.KeepSecrets, Personal: d.RedactPersonal, Fingerprints: d.Redact})
	if err != nil {
		return err
	}
	if len(removal.Unmatched) > 0 {
		return refusal.BadOption.Because("No finding in the text has the fingerprint %q.", removal.Unmatched[0]).
			Try("Use the fingerprint of a removable finding from a scan of this file.")
	}
	d.patch(removal.Patches)

	tell := func(kind string, outcome report.Outcome, tally scan.Tally, reason string) {
		item := d.report.Add(kind, outcome, tally.Count, reason).Name(tally.Names...)
		for _, place := range tally.Places {
			item.Path(place)
		}
	}
	tell("credentials", report.Dropped, removal.Fields, "The values of credential fields were removed. Enter them again at the destination.")
	tell("secrets", report.Dropped, removal.Texts, secretsReplaced)
	tell("redactions", report.Dropped, removal.Chosen, "Replaced by a marker, as you asked.")
	if d.rewrites() {
		tell("secrets", report.Kept, removal.Kept, "Not removed, as you asked. Those in text travel with it; credential fields do not cross formats.")
	} else {
		tell("secrets", report.Kept, removal.Kept, "Kept, as you asked. Whoever has the password has them too.")
	}
	if !d.KeepSecrets || d.rewrites() {
		d.report.Credentials = d.summary.Credentials
	}
	if removal.Salted.Count > 0 {
		d.report.Warn("Eliza encrypted these with the old server's SECRET_SALT, so the new one needs the same: %s.", strings.Join(removal.Salted.Names, ", "))
	}
	if n := removal.Doubtful.Count; n > 0 && !d.KeepSecrets {
		d.report.Warn("The source has %s that may give away a password or key, left as written (%s). Scan it to see and remove them.",
			limit.Plural(n, "passage"), strings.Join(removal.Doubtful.Places[:min(3, len(removal.Doubtful.Places))], ", "))
	}
	if n := len(removal.Unsearched); n > 0 && !d.KeepSecrets {
		d.report.Warn("The source has %s that could not be searched for secrets. %s: %s", limit.Plural(n, "part"),
			document.Place{File: removal.Unsearched[0].File, Path: removal.Unsearched[0].Path}, removal.Unsearched[0].Reason)
	}
	return nil
}
