package core_test

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/unbale/unbale/core"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format"
	"github.com/unbale/unbale/core/internal/fixture"
	"github.com/unbale/unbale/core/refusal"
)

func TestTimesInSecondsOrWithAnOffset(t *testing.T) {
	for _, c := range []struct {
		sample, old string
		spellings   []string
	}{
		{"eliza.json", "1772532000000", []string{"1772532000", "1772532000.0", `"1772532000000"`, `"2026-03-03T12:00:00+02:00"`, `"2026-03-03 10:00:00"`}},
		{"letta.af", `"2026-04-01T08:01:00+00:00"`, []string{"1775030460", `"2026-04-01T03:01:00-05:00"`, `"2026-04-01T13:31:00+0530"`}},
		{"legacy.af", `"2025-04-02T03:01:02"`, []string{"1743562862", `"2025-04-02T05:01:02+02:00"`}},
		{"agentfy.txtar", "1777800001000", []string{"1777800001", `"2026-05-03T11:20:01+02:00"`}},
	} {
		for _, spelling := range c.spellings {
			t.Run(c.sample+" "+spelling, func(t *testing.T) {
				b, clean := openFiles(t, altered(t, c.sample, c.old, spelling)), sample(t, c.sample)
				wantEqual(t, "meaning", meaning(t, b), meaning(t, clean))
				out := export(t, b, to(""))
				wantValid(t, out.Bundle)
				wantEqual(t, "after an export", meaning(t, out.Bundle), meaning(t, export(t, clean, to("")).Bundle))
			})
		}
	}
}

func TestNullIsAnEmptyList(t *testing.T) {
	for _, name := range fixture.Names {
		for i, file := range fixture.Files(name) {
			if file.Path != "" && path.Ext(file.Path) != ".json" {
				continue
			}
			lists := slices.DeleteFunc(slices.Collect(document.Nested(file.Data).All()), func(v document.Value) bool { return v.Kind() != document.Array })
			for _, list := range some(lists) {
				with := func(raw string) []core.File {
					files := fixture.Files(name)
					files[i].Data = list.Doc().Root().Patched(document.Replace(list, []byte(raw)))
					return files
				}
				t.Run(name+" "+file.Path+" "+list.Place().Path, func(t *testing.T) {
					empty, err := tryOpen(t, with("[]"))
					if err != nil {
						_, err = tryOpen(t, with("null"))
						wantRefusal(t, err, refusal.NotAnArchive, "")
						return
					}
					b := openFiles(t, with("null"))
					wantEqual(t, "meaning", meaning(t, b), meaning(t, empty))
					wantValid(t, export(t, b, to("")).Bundle)
				})
			}
		}
	}
}

func TestLogsWithBlankOrHalfWrittenLines(t *testing.T) {
	const last = `"On Thursdays."}}` + "\n"
	clean := meaning(t, sample(t, "agentfy.txtar"))
	blank := openFiles(t, altered(t, "agentfy.txtar", `{"id":"b2"`, "\n\r\n"+`{"id":"b2"`, last, strings.TrimSpace(last)))
	wantEqual(t, "blank lines", meaning(t, blank), clean)
	wantValid(t, blank)

	cut := openFiles(t, altered(t, "agentfy.txtar", last, last+`{"id":"b3","type":"us`))
	wantEqual(t, "a half-written line", meaning(t, cut), clean)
	wantText(t, asJSON(t, validation(t, cut).Problems), []string{"bridle:7002.jsonl", "bad_event"})
	wantEqual(t, "after an export", meaning(t, export(t, cut, to("")).Bundle), clean)
}

func TestBrokenJSONIsNamedWithItsLineAndColumn(t *testing.T) {
	for _, name := range fixture.Names {
		for i, file := range fixture.Files(name) {
			if file.Path != "" && path.Ext(file.Path) != ".json" {
				continue
			}
			t.Run(name+" "+file.Path, func(t *testing.T) {
				files := fixture.Files(name)
				files[i].Data = slices.Concat([]byte("\ufeff\r\n"), file.Data[:1], []byte("\r\n  oops"), file.Data[1:])
				const place = "line 3, column 3"
				b, err := tryOpen(t, files)
				if file.Path == "" {
					wantRefusal(t, err, refusal.BadJSON, place)
				} else if err != nil {
					t.Fatal(err)
				} else if v := validation(t, b); !slices.ContainsFunc(v.Problems, func(p format.Problem) bool { return p.File == file.Path && strings.Contains(p.Message, place) }) {
					t.Errorf("problems: %+v", v.Problems)
				}
			})
		}
	}
}

func withSkill(frontmatter string) []core.File {
	return []core.File{
		{Path: "SOUL.md", Data: []byte("Be brief.")}, {Path: "agent.config.json", Data: []byte("{}")},
		{Path: "skills/weigh/SKILL.md", Data: []byte("---\nname: weigh\n" + frontmatter + "\n---\nTilt it.\n")},
	}
}

func TestFrontmatterThatIsNotYAML(t *testing.T) {
	for frontmatter, description := range map[string]string{
		"description: Use when: lifting":              "Use when: lifting",
		"description: Weighs\nargument-hint: [a] [b]": "Weighs",
		`description: "Weighs" a hive`:                `"Weighs" a hive`,
		"description: `weigh` a hive":                 "`weigh` a hive",
		"description: @keeper weighs":                 "@keeper weighs",
		"description: *Weighs* a hive":                "*Weighs* a hive",
		"description: Weighs\nhome: \"C:\\Users\"":    "Weighs",
		"description: Weighs\na hive":                 "Weighs a hive",
		"description: Weighs\ndescription: Weighs":    "Weighs",
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			files := withSkill(frontmatter)
			files[2].Data = bytes.ReplaceAll(files[2].Data, []byte("\n"), []byte(lineEnd))
			b := openFiles(t, files)
			wantText(t, asJSON(t, validation(t, b).Problems), []string{"invalid_frontmatter"})
			out := export(t, b, to(""))
			wantValid(t, out.Bundle)
			wantEqual(t, frontmatter, []string{rows(t, b, "skills")[0].Detail, rows(t, out.Bundle, "skills")[0].Detail}, []string{description, description})
		}
	}
}

func TestHostileYAMLIsNotExpanded(t *testing.T) {
	var aliases strings.Builder
	aliases.WriteString("a0: &a0 [KEY]\n")
	for level := range 60 {
		fmt.Fprintf(&aliases, "a%d: &a%[1]d [*a%d, *a%[2]d]\n", level+1, level)
	}
	for _, hostile := range []string{
		aliases.String() + "metadata: {requires: {env: *a60}}", "metadata: &loop {requires: *loop, <<: *loop}",
		"metadata: " + strings.Repeat("[", 300) + strings.Repeat("]", 300),
	} {
		b := openFiles(t, withSkill("description: Weighs\n"+hostile))
		wantEqual(t, "description", rows(t, b, "skills")[0].Detail, "Weighs")
		wantValid(t, export(t, b, to("openclaw")).Bundle)
	}
}

func TestDeepNestingWhereverJSONIsRead(t *testing.T) {
	deep := strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000)
	for _, old := range []string{`["7001", "7002"]`, `{"item":"baguette"}`} {
		_, err := tryOpen(t, altered(t, "agentfy.txtar", old, deep))
		wantRefusal(t, err, refusal.TooLarge, "256 levels")
	}
	// Within a string it is only text.
	b := openFiles(t, altered(t, "letta.af", `\"midday\"`, deep))
	for _, id := range formatIDs() {
		wantValid(t, export(t, b, to(id)).Bundle)
	}
}

func TestAFloodOfFindingsHidesNoOther(t *testing.T) {
	var flood strings.Builder
	for n := range 6000 {
		fmt.Fprintf(&flood, "Write to potter%d@%s. ", n, "kiln-works.net")
	}
	found, err := openFiles(t, []core.File{{Path: "SOUL.md", Data: []byte(flood.String() + "\u202etxt.exe")}}).Scan(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, "listed, unlisted and first", []any{len(found.Findings), found.Unlisted, found.Findings[0].Rule}, []any{5001, 1000, "direction-override"})
}

func TestControlsInANameReachNoFileName(t *testing.T) {
	b := openFiles(t, altered(t, "letta.af", `"name": "Ferry"`, `"name": "../a\u001b[2J\nb"`, `"name": "knots"`, `"name": "../c\u001b\nd"`,
		`"original_file_name": "fares.md"`, `"original_file_name": "../e\u001b\nf"`))
	for _, id := range formatIDs() {
		output, err := tryExport(t, b, to(id))
		if err != nil {
			t.Fatal(err)
		}
		wantText(t, output.FileName, nil, "/", "\x1b", "\n")
		for name := range contents(t, open(t, output.Data)) {
			wantText(t, "/"+name, nil, "/../", "\x1b", "\n")
		}
	}
}
