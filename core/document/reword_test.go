package document

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestRewordInPiecesSaysWhatARewriteSays(t *testing.T) {
	defer func(usual int) { shortestRun = usual }(shortestRun)
	shortestRun = 0
	spellings := []string{"a", "u", "word ", "é", "世", "😀", `\n`, `\\`, `\"`, `\/`, `\u0041`, `\u00E9`, `\u4e16`, `\ud83d\ude00`, `\ud83d`, `\ude00`, `\u0000`, "\xff"}
	rapid.Check(t, func(t *rapid.T) {
		quoted := `"` + strings.Join(rapid.SliceOf(rapid.SampledFrom(spellings)).Draw(t, "spellings"), "") + `"`
		doc := Written("", []byte(`[`+quoted+`,"`+strings.Repeat("long ", 4000)+`"]`))
		v := doc.Root().First()
		text := v.Bytes()
		offsets := rapid.SliceOfN(rapid.IntRange(0, len(text)), 2, 8).Draw(t, "offsets")
		slices.Sort(offsets)
		var changes []Change
		for ; len(offsets) >= 2; offsets = offsets[2:] {
			changes = append(changes, Change{offsets[0], offsets[1], []byte("[\"gone\"]")})
		}
		patched := patchedSharing(rapid.IntRange(1, 12).Draw(t, "shortest"), doc, Reword(v, text, changes))
		reworded, want := patched.Root().First(), Written("", Quote(string(Changed(text, changes)))).Root().Bytes()
		if !bytes.Equal(reworded.Bytes(), want) || !bytes.Equal(NewBuilder(100).Borrow(reworded), want) {
			t.Fatalf("got %s, want %q", reworded.Raw(), want)
		}
		if raw := reworded.Raw(); !bytes.Equal(new(Builder).Copy(reworded).Bytes(), raw) || reworded.Initial() != raw[1] {
			t.Fatalf("%s is read otherwise in pieces", raw)
		}
		wantAlike(t, patched, Written("", patched.Content()))
	})
}

func TestALongStringIsNotCopiedForOneChange(t *testing.T) {
	half := strings.Repeat(`caf\u00e9\n`, 10_000)
	source := []byte(`["` + half + `SECRET` + half + `"]`)
	v := Written("", source).Root().First()
	at := bytes.Index(v.Bytes(), []byte("SECRET"))
	patches := Reword(v, v.Bytes(), []Change{{at, at + len("SECRET"), []byte("[gone]")}})

	patched := Apply([]*Doc{v.Doc()}, patches)[0]
	if got := string(patched.Content()); got != `["`+half+`[gone]`+half+`"]` {
		t.Fatalf("the rest of the string should keep its spelling, got %.40s", got)
	}
	if chunks := slices.Collect(patched.Chunks()); &chunks[1][0] != &source[len(`["`)] {
		t.Error("the text before the change was copied")
	}
	if got := string(v.Patched(append(patches, ReplaceText(v, "later"))...)); got != `["later"]` {
		t.Errorf("a later replacement should win, got %.40s", got)
	}
}
