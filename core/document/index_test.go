package document

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/unbale/unbale/core/limit"
)

func wantFreshIndex(t *rapid.T, patched *Doc) {
	fresh := Written("", patched.Content())
	if !slices.EqualFunc(slices.Collect(patched.Root().All()), slices.Collect(fresh.Root().All()), func(a, b Value) bool {
		startA, endA := a.bounds()
		startB, endB := b.bounds()
		return startA == startB && endA == endB && a.first() == b.first() && a.node().shape == b.node().shape && string(a.Name()) == string(b.Name())
	}) {
		t.Fatalf("the index of %.2000s is not that of a fresh parse", patched.Content())
	}
}

// records has five values for each, one of them under a name too long to be numbered.
func records(count int) *Doc {
	var out Builder
	return Written("", out.Array(func() {
		for i := range count {
			out.Object(func() {
				out.Key("id").Int(int64(i)).Key("a name that is not in the vocabulary").Strings("a", strconv.Itoa(i))
			})
		}
	}).Bytes())
}

func TestSharedPagesReadAsAFreshIndex(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc := records(rapid.IntRange(200, 600).Draw(t, "records"))
		for range 4 {
			var patches []Patch
			for range rapid.IntRange(1, 4).Draw(t, "patches") {
				v := Value{doc, rapid.Uint32Range(1, uint32(doc.Root().Size()-1)).Draw(t, "target")}
				raw := rapid.SampledFrom([][]byte{[]byte(`0`), []byte(` {"new": [true]} `), records(120).Bytes()}).Draw(t, "value")
				patches = append(patches, rapid.SampledFrom([]Patch{Delete(v), Replace(v, raw), Rename(v, "ID"), Add(v, "more", raw)}).Draw(t, "patch"))
			}
			doc = Apply([]*Doc{doc}, patches)[0]
			wantFreshIndex(t, doc)
		}
	})
}

func TestAPatchCopiesOnlyThePagesAroundIt(t *testing.T) {
	original := records(100 * pageSize / 5)
	own := map[*node]bool{}
	for v := range original.Root().All() {
		own[v.node()] = true
	}
	patched := original
	for _, at := range []uint32{20 * pageSize, 50*pageSize + 7, 80*pageSize - 1} {
		patched = Apply([]*Doc{patched}, []Patch{Delete(Value{patched, at})})[0]
	}
	copied := slices.DeleteFunc(slices.Collect(patched.Root().All()), func(v Value) bool { return own[v.node()] })
	if len(copied) > 8*pageSize {
		t.Errorf("three patches copied %d of %d nodes", len(copied), patched.Root().Size())
	}
}

func TestAnIndexOfSeveralBlocksReadsAsOne(t *testing.T) {
	const count = blockSize / 2
	long := string(records(count).Bytes())
	isWhole := func(list Value) bool {
		seen := 0
		for record := range list.Elements() {
			if id, _ := record.Get("id").Int(); id != seen {
				return false
			}
			seen++
		}
		return seen == count && string(list.Raw()) == long
	}
	// The bad lines are given up at a block's very end, and across two.
	for _, zeros := range []int{blockSize - 2, blockSize - 1, blockSize} {
		doc, err := NewParser(t.Context(), limit.Default()).Lines("", []byte(strings.Repeat("0\n", zeros)+"nonsense\n"+long[:len(long)-1]+"\n"+long))
		if err != nil {
			t.Fatal(err)
		}
		lines := slices.Collect(doc.Root().Elements())[zeros:]
		if len(lines) != 3 || lines[0].Text() != "nonsense" || lines[1].Kind() != Text || !isWhole(lines[2]) {
			t.Fatalf("after %d lines, the last three are misread", zeros)
		}
		patched := Apply([]*Doc{doc}, []Patch{Replace(doc.Root().First(), []byte(long))})[0]
		if lines = slices.Collect(patched.Root().Elements()); !isWhole(lines[0]) || !isWhole(lines[len(lines)-1]) {
			t.Fatalf("after %d lines, a patch is misread", zeros)
		}
	}
}

func TestADenseBeginningDoesNotSwellTheIndex(t *testing.T) {
	const dense = 40_000
	data := `[` + strings.Repeat(`0,`, dense) + `"` + strings.Repeat("a", 4<<20) + `"]`
	doc, err := NewParser(t.Context(), limit.Default()).JSON("", []byte(data))
	if err != nil {
		t.Fatal(err)
	}
	room := 0
	for first := 0; first < len(doc.pages); first += blockSize / pageSize {
		room += cap(doc.pages[first].nodes)
	}
	if room > 8*dense {
		t.Errorf("got room for %d values where there are %d", room, doc.Root().Size())
	}
}
