package core

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/pack"
	"github.com/unbale/unbale/core/progress"
	"github.com/unbale/unbale/core/refusal"
	"github.com/unbale/unbale/core/report"
	"github.com/unbale/unbale/core/seal"
)

// ExportOptions are the options of [Bundle.Export]. The zero value writes the
// bundle in its own format, mended and without its credentials.
type ExportOptions struct {
	// Format is the id of the format to write.
	Format string `json:"format"`
	// Password seals an Eliza archive, and wraps any other format in age.
	Password string `json:"password"`
	// Recipient is an age public key to encrypt to.
	Recipient string `json:"recipient"`
	// Name renames the agent.
	Name string `json:"name"`
	// Agent chooses one of several, by name or by position from 0.
	Agent string `json:"agent"`

	// Omit leaves out whole kinds: those in [Counts], and "logs".
	Omit []string `json:"omit"`
	// Remove leaves out single things, by the id of their [Row].
	Remove []string `json:"remove"`
	// Before leaves out the messages, dated memories and logs from before this
	// ISO 8601 date.
	Before string `json:"before"`
	// OmitPeople leaves out people with all they said, and OnlyPerson everyone
	// else. Each is a name, or the id of a [Row].
	OmitPeople []string `json:"omitPeople"`
	OnlyPerson string   `json:"onlyPerson"`
	// Public keeps the name, instructions, persona, skills and tools, and nothing else.
	Public bool `json:"public"`

	// Redact removes findings, by their fingerprint, and RedactPersonal all
	// those of personal data.
	Redact         []string `json:"redact"`
	RedactPersonal bool     `json:"redactPersonal"`
	// KeepSecrets keeps credentials. The output must then be encrypted.
	KeepSecrets bool `json:"keepSecrets"`
	// IncludeLogs carries logs into another format.
	IncludeLogs bool `json:"includeLogs"`
	// IncludeBrowserState carries an Agentfy package's browser logins, which
	// needs KeepSecrets.
	IncludeBrowserState bool `json:"includeBrowserState"`

	// Exact turns mending off.
	Exact bool `json:"exact"`
	// FreshIDs gives everything new ids, so that an import cannot meet an earlier one.
	FreshIDs bool `json:"freshIds"`
	// Gzip compresses an aistack file.
	Gzip bool `json:"gzip"`
	// Model chooses the models of a Letta output.
	Model agent.ModelChoice `json:"model"`
	Edits Edits             `json:"edits"`

	// Borrow spares a copy of the file. It then comes as Parts instead of Data or
	// Body. Those may be the bundle's own bytes, and must not be changed.
	Borrow bool `json:"-"`
}

// A Plan is what an export would do.
type Plan struct {
	Report report.Report `json:"report"`
	// FileName is a safe name for the output.
	FileName string `json:"fileName"`
	// UnpackedSize is the output's size before compression and encryption.
	UnpackedSize int `json:"unpackedSize"`
}

// An Output is a finished file.
type Output struct {
	Plan
	Data []byte `json:"-"`
	// Parts make up the file instead, with [ExportOptions.Borrow].
	Parts [][]byte `json:"-"`
}

// Plan returns what [Bundle.Export] would report, and needs no password.
func (b *Bundle) Plan(ctx context.Context, options ExportOptions) (Plan, error) {
	d, err := b.newDraft(ctx, options)
	if err == nil {
		d.streamIfSealed(counted)
		err = d.compose()
	}
	if err != nil {
		return Plan{}, refuse(err, b.mask)
	}
	return d.plan(), nil
}

// Export writes the bundle, and accounts for every difference from its source.
func (b *Bundle) Export(ctx context.Context, options ExportOptions) (*Output, error) {
	output, err := b.export(ctx, options, nil)
	if err != nil {
		return nil, refuse(err, b.mask)
	}
	if !options.Borrow {
		output.Data, output.Parts = joined(output.Parts), nil
	}
	return output, nil
}

func joined(parts [][]byte) []byte {
	if len(parts) == 1 {
		return parts[0]
	}
	return slices.Concat(parts...)
}

// export returns the file as Parts. It shows the finished draft to approve, if there
// is one, which may refuse it.
func (b *Bundle) export(ctx context.Context, options ExportOptions, approve func(*draft) error) (*Output, error) {
	d, err := b.newDraft(ctx, options)
	if err != nil {
		return nil, err
	}
	// The keys are derived on another thread while the payload is composed.
	sealers, err := d.sealers()
	if err != nil {
		return nil, err
	}
	if options.KeepSecrets && len(sealers) == 0 {
		return nil, refusal.SecretsNeedEncryption.New()
	}
	if approve == nil {
		d.streamIfSealed(deflated)
	}
	if err := d.compose(); err != nil {
		return nil, err
	}
	pack, err := d.packer()
	if err != nil {
		return nil, err
	}
	if approve != nil {
		if err := approve(d); err != nil {
			return nil, err
		}
	}
	plan := d.plan()
	if options.Borrow && len(sealers) == 0 && d.target.Folder == "" && !d.Gzip {
		return &Output{Plan: plan, Parts: slices.Collect(d.source.Docs[0].Chunks())}, ctx.Err()
	}
	d.source, d.read = nil, nil // packing and sealing can have their memory
	data, err := pack()
	if err != nil {
		return nil, err
	}
	for _, seal := range sealers {
		if err := progress.Checkpoint(ctx, progress.Encrypting, 0, 0); err != nil {
			return nil, err
		}
		if data, err = seal(data); err != nil {
			return nil, err
		}
	}
	return &Output{Plan: plan, Parts: [][]byte{data}}, ctx.Err()
}

// sealers returns the layers of encryption, innermost first.
func (d *draft) sealers() (sealers []seal.Sealer, err error) {
	if d.target.Sealed {
		sealer, err := seal.NewElizaSealer(d.crypto, d.Password)
		if err != nil {
			return nil, err
		}
		sealers = append(sealers, sealer)
	}
	if d.usesAge() {
		if d.Password != "" && d.Recipient != "" && !d.target.Sealed {
			return nil, refusal.BadOption.Because("An age file has a password or a recipient, not both.").Try("Give one of them.")
		}
		sealer, err := seal.NewAgeSealer(d.Password, d.Recipient)
		if err != nil {
			return nil, err
		}
		sealers = append(sealers, sealer)
	}
	return sealers, nil
}

func (d *draft) usesAge() bool { return d.Recipient != "" || d.Password != "" && !d.target.Sealed }

func (d *draft) plan() Plan {
	d.report.Sort()
	for _, item := range d.report.Items {
		item.Names, item.Paths = maskAll(item.Names, d.mask), maskAll(item.Paths, d.mask)
	}
	d.report.Warnings = maskAll(d.report.Warnings, d.mask)
	return Plan{Report: d.report, FileName: d.fileName(), UnpackedSize: d.upload.Size}
}

func (d *draft) fileName() string {
	const enough = 4096
	beginning, _ := clip(d.mask(d.agentName), enough)
	name := fileName(d.target, beginning, agent.TimeAt(time.Now()))
	if d.usesAge() {
		name += ageExtension
	}
	return name
}

func fileName(f *format.Format, agentName string, now agent.Time) string {
	if f.FileName != nil {
		return f.FileName(agentName, now)
	}
	const longest = 80
	words := strings.FieldsFunc(strings.ToLower(agentName), func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
	name, _ := clip(strings.Join(words, "-"), longest)
	if name == "" || pack.IsDeviceName(name) {
		name = strings.TrimPrefix(name+"-agent", "-")
	}
	return name + f.Extension
}
