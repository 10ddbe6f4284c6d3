package document

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/unbale/unbale/core/limit"
	"github.com/unbale/unbale/core/refusal"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func anyJSON(depth int) *rapid.Generator[any] {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("ab\"\\\n,:{é🍎")), 0, 4, -1)
	choices := []*rapid.Generator[any]{text.AsAny(), rapid.Float64Range(-9, 9).AsAny(), rapid.Bool().AsAny(), rapid.Just[any](nil)}
	if depth > 0 {
		choices = append(choices, rapid.SliceOfN(anyJSON(depth-1), 0, 4).AsAny(), rapid.MapOfN(text, anyJSON(depth-1), 0, 4).AsAny())
	}
	return rapid.OneOf(choices...)
}

func marshal(value any, indent string) []byte {
	text, _ := json.Marshal(value)
	if indent != "" {
		text, _ = json.MarshalIndent(value, "", indent)
	}
	return text
}

// mutate changes value at random, and returns the patches that should do the same to v.
func mutate(t *rapid.T, v Value, value any, patches *[]Patch) (changed any, deleted bool) {
	switch choice := rapid.IntRange(0, 9).Draw(t, "change"); {
	case choice == 0 && v.at != 0:
		*patches = append(*patches, Delete(v))
		return nil, true
	case choice == 1:
		changed = anyJSON(1).Draw(t, "replacement")
		*patches = append(*patches, Replace(v, marshal(changed, " ")))
		return changed, false
	}
	add := rapid.Bool().Draw(t, "add")
	switch value := value.(type) {
	case []any:
		kept := []any{}
		for i, element := range slices.Collect(v.Elements()) {
			if changed, deleted := mutate(t, element, value[i], patches); !deleted {
				kept = append(kept, changed)
			}
		}
		if add {
			kept, *patches = append(kept, "added"), append(*patches, Append(v, Quote("added")))
		}
		return kept, false
	case map[string]any:
		kept := map[string]any{}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			member := v.Get(name)
			changed, deleted := mutate(t, member, value[name], patches)
			if rapid.Bool().Draw(t, "rename") {
				name += "\t renamed"
				*patches = append(*patches, Rename(member, name))
			}
			if !deleted {
				kept[name] = changed
			}
		}
		if add {
			kept["added"], *patches = true, append(*patches, Set(v, "added", []byte("true")))
		}
		return kept, false
	}
	return value, false
}

func TestPatchesGiveTheRightJSONAndIndex(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 5 {
			value := anyJSON(3).Draw(t, "document")
			text := marshal(value, rapid.SampledFrom([]string{"", "  "}).Draw(t, "indent"))
			doc := Written("", append(text, strings.Repeat(" ", rapid.SampledFrom([]int{0, leastForVocabulary}).Draw(t, "padding"))...))
			var patches []Patch
			want, _ := mutate(t, doc.Root(), value, &patches)
			patched := Apply([]*Doc{doc}, patches)[0]

			var got, wanted any
			if err := errors.Join(json.Unmarshal(patched.Content(), &got), json.Unmarshal(marshal(want, ""), &wanted)); err != nil || !reflect.DeepEqual(got, wanted) {
				t.Fatalf("got %s, want %s (%v)", patched.Content(), marshal(want, ""), err)
			}
			wantFreshIndex(t, patched)
			for v := range patched.Root().All() {
				if path := v.Place().Path; !strings.Contains("."+path+".", "..") && v.Place().In([]*Doc{patched}) != v {
					t.Fatalf("%q does not lead back to its value", path)
				}
			}
		}
	})
}

// Names that differ in one byte, of every length, and more than a vocabulary holds.
func TestEveryNameIsReadAsItself(t *testing.T) {
	var names, members []string
	for length := range 40 {
		for at := range length {
			names = append(names, strings.Repeat("a", at)+"b"+strings.Repeat("a", length-at-1))
		}
	}
	for _, order := range [][]string{names, names[200:], {"", `"`, `a\`, "a", "a\x00"}} {
		members = members[:0]
		for i, name := range slices.Concat(order, order) {
			members = append(members, string(Quote(name))+[]string{":", ": "}[i/len(order)]+string(Quote(name)))
		}
		root := Nested([]byte("{" + strings.Join(members, ",") + strings.Repeat(" ", leastForVocabulary) + "}"))
		var set NameSet
		set.Add(root.Get(order[0]))
		for name, member := range root.Named() {
			if want := member.Text(); string(name) != want || string(member.Name()) != want || root.Get(want).Text() != want || set.Has(member) && want != order[0] {
				t.Fatalf("%q is read as %q", want, name)
			}
		}
		if root.Size() != len(members)+1 {
			t.Errorf("%d of %d members", root.Size()-1, len(members))
		}
	}
}

func TestAPrefixAndATextAreOneString(t *testing.T) {
	for _, prefix := range []string{"", "a", `"`, "é\n"} {
		for _, text := range []string{"", `"b\`} {
			out := NewBuilder(0)
			out.Array(func() { out.StringAfter(prefix, []byte(text)).CopyAfter(prefix, Written("", Quote(text)).Root()) })
			if want := string(Quote(prefix + text)); string(out.Bytes()) != "["+want+","+want+"]" {
				t.Errorf("%q and %q gave %s", prefix, text, out.Bytes())
			}
		}
	}
}

func TestDeletingANameDeletesItsRepeats(t *testing.T) {
	root := Nested([]byte(`{"a":"first","b":1,"\u0061":"last"}`))
	if got := string(root.Patched(Delete(root.Get("a")))); got != `{"b":1}` {
		t.Error(got)
	}
}

func TestLinesKeepBrokenOnesAsText(t *testing.T) {
	doc, err := NewParser(t.Context(), limit.Default()).Lines("a.jsonl", []byte("{\"a\":1}\r\n\r\n[2]\n{\"half"))
	if err != nil {
		t.Fatal(err)
	}
	lines := slices.Collect(doc.Root().Elements())
	if kinds := fmt.Sprint(lines[0].Kind(), lines[1].Kind(), lines[2].Kind()); kinds != "object array text" {
		t.Error(kinds)
	}
	if got := string(doc.Root().Patched(Delete(lines[1]), Replace(lines[2], []byte("{}")), Append(doc.Root(), []byte("3")))); got != "{\"a\":1}\n{}\n3" {
		t.Errorf("%q", got)
	}
}

// The expected texts are what Node's JSON.stringify prints.
func TestPrinterMatchesJavaScript(t *testing.T) {
	for _, c := range []struct {
		printer   Printer
		raw, want string
	}{
		{Printer{}, `[1.0,-0,1e-400,1e999,1e21,1e-7,0.000001,9007199254740993,123456789012345680000,1.5E-10]`,
			`[1,0,0,null,1e+21,1e-7,0.000001,9007199254740992,123456789012345680000,1.5e-10]`},
		{Printer{}, `["\u003c\/\u2028\u007F\u0008\u001F\u0000","\uD83C\uDF4E \uD83D x \udc00","\\ud83d"]`,
			"[\"</\u2028\x7f\\b\\u001f\\u0000\",\"🍎 \\ud83d x \\udc00\",\"\\\\ud83d\"]"},
		{Printer{}, "[\"a\xe2\x82b\xff\"]", "[\"a\ufffdb\ufffd\"]"},
		{Printer{}, `{"b":1,"10":2,"01":3,"9":4,"4294967295":5,"\u0062":6,"-1":7}`, `{"9":4,"10":2,"b":6,"01":3,"4294967295":5,"-1":7}`},
		{Printer{Sorted: true}, `{"Ａ":1,"🍎":2,"9":3,"10":4,"":5,"a":6,"B":7}`, `{"":5,"10":4,"9":3,"B":7,"a":6,"🍎":2,"Ａ":1}`},
		{Printer{Indent: "  "}, `{"a":[],"b":{},"c":[1,{"d":null}]}`, "{\n  \"a\": [],\n  \"b\": {},\n  \"c\": [\n    1,\n    {\n      \"d\": null\n    }\n  ]\n}"},
	} {
		if got := string(c.printer.Append(nil, Nested([]byte(c.raw)))); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.raw, got, c.want)
		}
	}
}

func TestFlaws(t *testing.T) {
	for raw, want := range map[string]Flaw{
		`"\ud83c\udf4e \\u0000"`: 0, `"a\u0000"`: NUL, `"\ud83d"`: LoneSurrogate, `"\udf4e\ud83c\u0000"`: LoneSurrogate | NUL, "\"\xff\"": BadUTF8,
	} {
		if got := Written("", []byte(raw)).Root().Flaws(); got != want {
			t.Errorf("%s: %b, want %b", raw, got, want)
		}
	}
}

func TestMalformedJSONSaysWhereAndQuotesNothing(t *testing.T) {
	for raw, want := range map[string]string{
		"{\n \"é\": hunter2}": "The JSON has an unexpected character at line 2, column 7.",
		`{"a": ["hunter2`:     "The JSON is cut short at line 1, column 16.",
		`{"a": [1, ]}`:        "The JSON has a comma with nothing after it at line 1, column 9.",
		"{\n// hunter2\n}":    "The JSON has a comment, which JSON does not allow, at line 2, column 1.",
		`{"a": “hunter2”}`:    "The JSON has a quotation mark other than the straight double one at line 1, column 7.",
		"{}\n{}":              "The JSON goes on after its end at line 2, column 1.",
	} {
		if _, err := NewParser(t.Context(), limit.Default()).JSON("", []byte(raw)); !errors.Is(err, refusal.BadJSON) || err.Error() != want {
			t.Errorf("%q: %v", raw, err)
		}
	}
}
