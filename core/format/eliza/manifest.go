package eliza

import (
	"slices"
	"strings"

	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
)

// The importer gives up on a collection with more values or levels than this.
const (
	manifestValues = 100_000
	manifestDepth  = 64
)

var (
	manifestMismatch = &format.Rule{
		Code: "manifest_mismatch", Mend: "The manifest did not match the payload, and was computed again.",
	}
	manifestTooLarge = &format.Rule{
		Code:    "manifest_too_large",
		Message: "A collection is too large or deep for the importer to check against a manifest, so it refuses the file.",
		Mend:    "The manifest was set aside: the importer cannot check one for so large a payload.",
	}
)

var manifested = append(slices.Clip(collections), "media")

// The importer's schema strips these records to their known members before it hashes them.
var hashedMembers = map[string][]string{
	"participants": {"entityId", "roomId", "userState"},
	"media":        {"fileName", "base64"},
}

func (p payload) digest(name string) string {
	collection := p.Get(name)
	if !collection.Exists() {
		return hexSHA256([]byte("[]"))
	}
	printer := document.Printer{Sorted: true}
	if known := hashedMembers[name]; known != nil {
		printer.Arrange = func(_ document.Value, depth int, members []document.Value) []document.Value {
			return slices.DeleteFunc(members, func(member document.Value) bool {
				return depth == 1 && !slices.Contains(known, string(member.Name()))
			})
		}
	}
	return hexSHA256(printer.Append(make([]byte, 0, collection.Length()), collection))
}

func (p payload) overBudget() bool {
	return slices.ContainsFunc(manifested, func(name string) bool {
		return p.Get(name).Size() > manifestValues || deeperThan(p.Get(name), manifestDepth)
	})
}

func deeperThan(v document.Value, levels int) bool {
	if v.Size() <= levels+1 {
		return false
	}
	for child := range v.Children() {
		if levels == 0 || deeperThan(child, levels-1) {
			return true
		}
	}
	return false
}

// staleDigests names the collections that the manifest is wrong about, and
// returns the patches that set it right.
func (p payload) staleDigests() (names []string, fix []document.Patch) {
	manifest := p.Get("manifest")
	if !manifest.Exists() || p.overBudget() {
		return nil, nil
	}
	components := manifest.Get("components")
	wellFormed := manifest.Get("algorithm").Is("sha256") && components.Kind() == document.Object
	whole := document.Make(func(out *document.Builder) {
		out.Literal(`"algorithm":"sha256"`).Key("components").Object(func() {
			for _, name := range manifested {
				digest, count := p.digest(name), p.Get(name).Len()
				entry := document.Make(func(out *document.Builder) { out.Key("sha256").String(digest).Key("count").Int(int64(count)) })
				out.Key(name).Raw(entry)
				stated := components.Get(name)
				if n, ok := stated.Get("count").Int(); !wellFormed || !ok || n != count || !stated.Get("sha256").Is(digest) {
					names, fix = append(names, name), append(fix, document.Set(components, name, entry))
				}
			}
		})
	})
	if !wellFormed {
		fix = format.Override(p.Value, "manifest", whole)
	}
	return names, fix
}

func mismatchMessage(names []string) string {
	return "The manifest does not match " + strings.Join(names, ", ") + ": the payload was changed or damaged after its export."
}

func verify(src *format.Source) string {
	if names, _ := payloadOf(src).staleDigests(); names != nil {
		return mismatchMessage(names)
	}
	return ""
}

func finish(_, src *format.Source) []document.Patch {
	_, fix := payloadOf(src).staleDigests()
	return fix
}

func (c *checker) checkManifest() {
	if c.Get("manifest").Exists() && c.overBudget() {
		c.Fault(manifestTooLarge, c.Value, "manifest", format.SetAside(c.Value, "manifest"))
	} else if names, fix := c.staleDigests(); names != nil {
		c.FaultSaying(mismatchMessage(names), manifestMismatch, c.Value, "manifest", fix...)
	}
}
