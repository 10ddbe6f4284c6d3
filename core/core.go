// Package core opens, checks, converts and seals the archives of AI agents.
//
// [Open] recognises an archive by its content and returns a [Bundle], which
// never changes. Its methods describe it, and [Bundle.Export] writes it again,
// in its own format or another, with a report of what was kept, changed and
// dropped. Credentials are removed from every output unless the caller asks to
// keep them, which only an encrypted one may.
//
// Nothing here touches the disk, the network or a browser. Every error is a
// [*refusal.Error]; test for a class of them with [errors.Is] and a code such
// as [refusal.WrongPassword]. Long calls stop when their context is cancelled,
// and report to a listener that [progress.With] has put in it.
package core

import (
	"slices"
	"strings"

	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/format/agentfy"
	"github.com/unbale/unbale/core/format/aistack"
	"github.com/unbale/unbale/core/format/character"
	"github.com/unbale/unbale/core/format/eliza"
	"github.com/unbale/unbale/core/format/letta"
	"github.com/unbale/unbale/core/format/openclaw"
	"github.com/unbale/unbale/core/refusal"
)

// formats is every format, in the order in which they are sniffed.
var formats = []*format.Format{eliza.Format, letta.Format, aistack.Format, character.Format, agentfy.Format, openclaw.Format}

// Formats describes the formats that can be read and written.
func Formats() []format.Info {
	infos := make([]format.Info, len(formats))
	for i, f := range formats {
		infos[i] = f.Info
	}
	return infos
}

// FormatOf returns the id of the format that a file name's extension stands
// for, or "" unless it stands for exactly one.
func FormatOf(fileName string) (id string) {
	fileName = strings.TrimSuffix(strings.ToLower(fileName), ageExtension)
	longest := 0
	for _, f := range formats {
		if strings.HasSuffix(fileName, f.Extension) && len(f.Extension) > longest {
			id, longest = f.ID, len(f.Extension)
		}
	}
	return id
}

func formatByID(id string) (*format.Format, error) {
	if at := slices.IndexFunc(formats, func(f *format.Format) bool { return f.ID == id }); at >= 0 {
		return formats[at], nil
	}
	ids := make([]string, len(formats))
	for i, f := range formats {
		ids[i] = f.ID
	}
	return nil, refusal.BadOption.Because("There is no format %q.", id).Try("Choose one of: %s.", strings.Join(ids, ", "))
}
