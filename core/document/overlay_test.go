package document

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func replaceSomeStrings(t *rapid.T, doc *Doc) (patches []Patch) {
	for v := range doc.Root().All() {
		if v.Kind() == String && rapid.Bool().Draw(t, "replace") {
			patches = append(patches, Replace(v, []byte(rapid.SampledFrom([]string{`""`, `"new\n"`, `"\u0000"`, `"longer than most"`}).Draw(t, "text"))))
		}
	}
	return patches
}

// movedTo returns the same patches for a file with the same index.
func movedTo(doc *Doc, patches []Patch) []Patch {
	moved := slices.Clone(patches)
	for i := range moved {
		moved[i].target.doc = doc
	}
	return moved
}

func TestAnOverlayReadsAsARealCopy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc := Written("", marshal([]any{"first", anyJSON(3).Draw(t, "document"), "last"}, rapid.SampledFrom([]string{"", "  "}).Draw(t, "indent")))
		for range 2 { // the second lies over the first
			patches := append(replaceSomeStrings(t, doc), ReplaceText(doc.Root().First(), "always"))
			spliced := Written("", bytes.Clone(doc.Content()))
			spliced = spliced.patched(append(movedTo(spliced, patches), Rename(spliced.Root(), "")))
			if doc = doc.patched(patches); !doc.IsOverlay() || spliced.IsOverlay() {
				t.Fatal("only a change of strings alone should be an overlay")
			}
			wantAlike(t, doc, spliced)
		}
		copied := Written("", doc.Content())
		deletion := []Patch{Delete(doc.Root().First())}
		copied.Root()
		wantAlike(t, doc.patched(deletion), copied.patched(movedTo(copied, deletion)))
	})
}

func wantAlike(t *rapid.T, got, want *Doc) {
	whole := func(d *Doc) [][]byte {
		return [][]byte{d.Content(), d.Bytes(), slices.Concat(slices.Collect(d.Chunks())...), d.Essence(), d.AsFile().Root().Raw(), Printer{}.Append(nil, d.Root())}
	}
	if !slices.EqualFunc(whole(got), whole(want), bytes.Equal) || got.Length() != len(want.Bytes()) || len(got.Flawed()) != len(want.Flawed()) {
		t.Fatalf("got %q, want %q", whole(got), whole(want))
	}
	for v := range got.Root().All() {
		twin := Value{want, v.at}
		if !bytes.Equal(v.Raw(), twin.Raw()) || v.Length() != len(twin.Raw()) || !bytes.Equal(v.Name(), twin.Name()) ||
			PlacesWithLines([]Value{v})[0] != PlacesWithLines([]Value{twin})[0] {
			t.Fatalf("got %s, want %s", v.Raw(), twin.Raw())
		}
	}
}

func TestReplacingAStringDropsTheRepeatsAroundIt(t *testing.T) {
	for _, text := range []string{`{"a":{"b":"old","b":"old"}}`, `{"a":{"b":"old"},"a":{"b":"old"}}`, `{"\u0061":"old","a":{"b":"old"}}`} {
		root := Nested([]byte(text))
		if got := string(root.Patched(ReplaceText(root.Get("a").Get("b"), "new"))); strings.Contains(got, "old") {
			t.Errorf("%s became %s", text, got)
		}
	}
}
