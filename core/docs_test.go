package core_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/unbale/unbale/core"
	"github.com/unbale/unbale/core/format/character"
	"github.com/unbale/unbale/core/refusal"
	"github.com/unbale/unbale/core/scan"
)

// wantInDocs holds a generated part of the docs to the code: what stands between
// two comments of the given name, or else the whole file. UNBALE_UPDATE=1 rewrites it.
func wantInDocs(t *testing.T, file, name, want string) {
	t.Helper()
	path := "../docs/" + file
	content, _ := os.ReadFile(path)
	before, got, after := "", string(content), ""
	if name != "" {
		opening, closing := "<!-- "+name+" -->\n", "<!-- /"+name+" -->"
		before, got, _ = strings.Cut(got, opening)
		got, after, _ = strings.Cut(got, closing)
		before, after = before+opening, closing+after
	}
	if os.Getenv("UNBALE_UPDATE") != "" {
		if err := os.WriteFile(path, []byte(before+want+after), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if got != want {
		t.Errorf("docs/%s is out of date; run this test with UNBALE_UPDATE=1. It should have:\n%s", file, want)
	}
}

func table(header []string, rows [][]string) string {
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
	text := line(header) + line(slices.Repeat([]string{"---"}, len(header)))
	for _, row := range rows {
		text += line(row)
	}
	return text
}

// The tables say what the reports of the samples' own conversions say.
func TestDocsShowWhatEachConversionKeeps(t *testing.T) {
	var text string
	for _, name := range []string{"eliza.json", "letta.af", "aistack.json", "character.json", "agentfy.txtar", "openclaw.txtar"} {
		b := sample(t, name)
		targets := slices.DeleteFunc(formatIDs(), func(id string) bool { return id == b.Summary().Format })
		var body [][]string
		for _, kind := range []string{"instructions", "persona", "memories", "messages", "tool calls", "summaries", "documents", "skills", "tools", "schedules", "logs"} {
			row := []string{kind}
			for _, target := range targets {
				plan, err := b.Plan(t.Context(), core.ExportOptions{Format: target})
				if err != nil {
					t.Fatal(err)
				}
				var outcomes []string
				for _, item := range plan.Report.Items {
					if item.Kind == kind {
						outcomes = append(outcomes, string(item.Outcome))
					}
				}
				row = append(row, strings.Join(slices.Compact(outcomes), " or "))
			}
			if strings.Join(row[1:], "") != "" {
				body = append(body, row)
			}
		}
		text += table(append([]string{"From `" + b.Summary().Format + "` to"}, targets...), body) + "\n"
	}
	wantInDocs(t, "formats.md", "conversions", text)
}

func TestDocsListTheRules(t *testing.T) {
	var body [][]string
	for _, rule := range scan.Rules() {
		what := "shown"
		if rule.Removed {
			what = "removed"
		}
		row := []string{string(rule.Class), string(rule.Severity), what, "`" + rule.ID + "`"}
		if at := slices.IndexFunc(body, func(other []string) bool { return slices.Equal(other[:3], row[:3]) }); at >= 0 {
			body[at][3] += ", " + row[3]
		} else {
			body = append(body, row)
		}
	}
	wantInDocs(t, "security.md", "rules", table([]string{"Class", "Severity", "By default", "Rules"}, body))
}

func TestDocsListTheRefusals(t *testing.T) {
	var body [][]string
	for _, code := range refusal.Codes() {
		body = append(body, []string{fmt.Sprintf("`%v`", code), code.New().Message})
	}
	wantInDocs(t, "errors.md", "codes", table([]string{"Code", "Meaning"}, body))
}

func TestDocsPublishTheCharacterSchema(t *testing.T) {
	wantInDocs(t, "character.schema.json", "", string(character.Shape.JSONSchema("Eliza character file, as Eliza 2 loads it")))
}
