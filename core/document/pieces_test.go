package document

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// patchedSharing applies patches, moved to doc, with pieces as short as given.
func patchedSharing(shortest int, doc *Doc, patches []Patch) *Doc {
	defer func(usual int) { shortestShared = usual }(shortestShared)
	shortestShared, patches = shortest, slices.Clone(patches)
	for i := range patches {
		patches[i].target.doc = doc
	}
	return Apply([]*Doc{doc}, patches)[0]
}

func TestPiecesReadAsARealCopy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// The long text keeps the edits sparse, and so the file in pieces.
		first, long := map[string]any{"a": anyJSON(3).Draw(t, "document"), "b": "\x00"}, strings.Repeat("long ", 4000)
		text := marshal([]any{first, long}, rapid.SampledFrom([]string{"", "  "}).Draw(t, "indent"))
		shared, copied := Written("", text), Written("", text)
		shared.Root()
		for deleted, round := false, 0; round < 3 && !deleted; round++ {
			patches := []Patch{Append(copied.Root(), Quote("more"))}
			var value any
			if err := json.Unmarshal(copied.Root().First().Raw(), &value); err != nil {
				t.Fatal(err)
			}
			_, deleted = mutate(t, copied.Root().First(), value, &patches)
			shared, copied = patchedSharing(rapid.IntRange(1, 12).Draw(t, "shortest"), shared, patches), patchedSharing(math.MaxInt32, copied, patches)
			if !shared.IsInPieces() || copied.IsInPieces() {
				t.Fatal("one should be in pieces, and the other not")
			}
			wantAlike(t, shared, copied)
		}
	})
}

func wantAlike(t *rapid.T, got, want *Doc) {
	whole := func(d *Doc) [][]byte {
		return [][]byte{d.Content(), d.Bytes(), slices.Concat(slices.Collect(d.Chunks())...), d.Essence(), d.AsFile().Root().Raw(), Printer{}.Append(nil, d.Root())}
	}
	if !slices.EqualFunc(whole(got), whole(want), bytes.Equal) || got.Length() != len(want.Bytes()) || len(got.Flawed()) != len(want.Flawed()) {
		t.Fatalf("got %q, want %q", got.Content(), want.Content())
	}
	for v := range got.Root().All() {
		twin := Value{want, v.at}
		if !bytes.Equal(v.Raw(), twin.Raw()) || v.Length() != len(twin.Raw()) || !bytes.Equal(v.Name(), twin.Name()) ||
			PlacesWithLines([]Value{v})[0] != PlacesWithLines([]Value{twin})[0] {
			t.Fatalf("got %s, want %s", v.Raw(), twin.Raw())
		}
	}
}

func TestUntouchedNeighboursStayOnePiece(t *testing.T) {
	record := `{"said":"a word"}`
	for name, doc := range map[string]*Doc{
		"compact":  Written("", []byte("["+strings.Repeat(record+",", 999)+record+"]")),
		"indented": Written("", []byte("[\n "+strings.Repeat(record+",\n ", 999)+record+"\n]")),
		"lines":    WrittenLines("", []byte(strings.Repeat(record+"\n", 1000))),
	} {
		middle := slices.Collect(doc.Root().Elements())[500]
		patched := Apply([]*Doc{doc}, []Patch{ReplaceText(middle.Get("said"), "")})[0]
		if got := fmt.Sprint(len(patched.pieces), bytes.Count(patched.Bytes(), []byte(record)), patched.Root().Len()); got != "3 999 1000" {
			t.Errorf("%s: pieces, untouched records and records are %s", name, got)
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
