package core

import (
	"cmp"
	"context"
	"maps"

	"github.com/unbale/unbale/core/format/character"
	"github.com/unbale/unbale/core/handoff"
	"github.com/unbale/unbale/core/progress"
	"github.com/unbale/unbale/core/refusal"
	"github.com/unbale/unbale/core/report"
)

// SendOptions are the options of [Bundle.Prepare].
type SendOptions struct {
	ExportOptions
	handoff.Destination
}

// Prepared is a request for an import, and the account of what it carries.
type Prepared struct {
	handoff.Request
	Report report.Report `json:"report"`
	// Parts make up the body instead, with [ExportOptions.Borrow].
	Parts [][]byte `json:"-"`
}

// Prepare builds the request that hands the bundle to an import endpoint. It
// holds no password of the user's, and its payload has passed the checks of the
// format's importer.
func (b *Bundle) Prepare(ctx context.Context, options SendOptions) (*Prepared, error) {
	prepared, err := b.prepare(ctx, options)
	if err != nil {
		return nil, refuse(err, b.mask)
	}
	return prepared, nil
}

func (b *Bundle) prepare(ctx context.Context, options SendOptions) (*Prepared, error) {
	request, err := options.NewRequest()
	if err != nil {
		return nil, err
	}
	export, oneTime := options.ExportOptions, ""
	if target := string(options.Target); options.Target == handoff.Eliza || options.Target == handoff.Letta {
		if cmp.Or(export.Format, target) != target {
			return nil, refusal.BadOption.Because("The target %s takes only the format %s.", target, target)
		}
		if options.Target == handoff.Eliza {
			oneTime = handoff.OneTimePassword()
		}
		export.Format, export.Password, export.Recipient = target, oneTime, ""
	}
	// The one-time password travels beside the archive, so it hides nothing on the way.
	if export.KeepSecrets && oneTime != "" && !request.Private {
		return nil, refusal.SecretsNeedEncryption.Because("Credentials can be sent to Eliza only over HTTPS or loopback.")
	}
	output, err := b.export(ctx, export, func(d *draft) (err error) {
		request.Expected, err = d.checkForImport()
		return err
	})
	if err != nil {
		return nil, err
	}
	body := options.Enclose(request, output.FileName, output.Parts, oneTime)
	if !options.Borrow {
		request.Body, body = joined(body), nil
	}
	request.Disclosure = disclosure(request, export, oneTime == "" && export.Password+export.Recipient != "")
	return &Prepared{*request, output.Report, body}, nil
}

// checkForImport returns what an import of the output would create.
func (d *draft) checkForImport() (map[string]int, error) {
	if d.accepted != nil {
		return maps.Clone(d.accepted), nil
	}
	if err := progress.Checkpoint(d.ctx, progress.Writing, 0, 0); err != nil {
		return nil, err
	}
	verdict := d.target.Judge(d.source.Repacked(d.source.Docs, d.upload))
	if problems := verdict.Problems(); len(problems) > 0 {
		return nil, refusal.WouldBeRefused.Because("Nothing was sent, since %s would refuse it. %s", d.target.Platform, problems[0]).At(problems[0].Place().String())
	}
	return verdict.Creates, nil
}

func disclosure(r *handoff.Request, export ExportOptions, encrypted bool) string {
	readers := r.Host
	if !r.Private {
		readers += ", and anyone on the network between,"
	}
	switch {
	case encrypted:
		return readers + " will get an encrypted file, and can read only its name and size. No password is sent."
	case export.KeepSecrets:
		return readers + " will be able to read all that the report lists as kept or changed, credentials included. Your password is not sent."
	}
	return readers + " will be able to read all that the report lists as kept or changed. Credentials are removed, and your password is not sent."
}

// PreparePersonality builds the request that gives a running Eliza agent this
// bundle's personality. Save its present one first: see [handoff.Character].
func (b *Bundle) PreparePersonality(ctx context.Context, options SendOptions) (*Prepared, error) {
	export := options.ExportOptions
	export.Format, export.Password, export.Recipient, export.KeepSecrets = "", "", "", false
	d, err := b.newDraftFor(ctx, export, character.Personality)
	if err == nil {
		err = d.compose()
	}
	if err != nil {
		return nil, refuse(err, b.mask)
	}
	request, err := options.NewPersonality(d.source.Docs[0].Bytes())
	if err != nil {
		return nil, err
	}
	request.Disclosure = disclosure(request, export, false)
	return &Prepared{Request: *request, Report: d.plan().Report}, nil
}
