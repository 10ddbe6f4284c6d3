package format

import (
	"strings"

	"github.com/unbale/unbale/core/document"
)

// Where a format's schema is strict, a mend cannot leave a value in place under
// another name. It stashes the value, and the format says where stashed values go.

// Stash returns the patch that deletes a value, which is noted if it says anything.
func (v *Verdict) Stash(value document.Value) document.Patch {
	if !value.IsEmpty() {
		v.stashed = append(v.stashed, value)
	}
	return document.Delete(value)
}

// KeepStash has the stashed values kept by the patches that keep returns, given
// an object that maps their paths to them. where names the place, for the report.
func (v *Verdict) KeepStash(where string, keep func(stash []byte) []document.Patch) {
	if len(v.stashed) == 0 {
		return
	}
	v.stashPlace = where
	v.fixes = append(v.fixes, keep(document.Make(func(out *document.Builder) {
		for i, place := range document.Places(v.stashed) {
			out.AnyKey(place.Path).Raw(v.stashed[i].AppendCompact(nil))
		}
	}))...)
}

// StashIn is [Verdict.KeepStash] for a format with a free-form object, which is
// at a dotted path below holder.
func (v *Verdict) StashIn(holder document.Value, path string) {
	v.KeepStash(path, func(stash []byte) (patches []document.Patch) {
		names := strings.Split(path, ".")
		for len(names) > 0 && holder.Get(names[0]).Kind() == document.Object {
			holder, names = holder.Get(names[0]), names[1:]
		}
		if len(names) == 0 {
			for member := range document.Nested(stash).Members() {
				patches = append(patches, document.Add(holder, string(member.Name()), member.Raw()))
			}
			return patches
		}
		for ; len(names) > 1; names = names[:len(names)-1] {
			stash = document.Make(func(out *document.Builder) { out.Key(names[len(names)-1]).Raw(stash) })
		}
		return []document.Patch{document.Delete(holder.Get(names[0])), document.Add(holder, names[0], stash)}
	})
}
