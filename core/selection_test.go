package core_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/unbale/unbale/core"
	"github.com/unbale/unbale/core/agent"
	"github.com/unbale/unbale/core/internal/fixture"
	"github.com/unbale/unbale/core/refusal"
	"github.com/unbale/unbale/core/report"
)

func TestWhatIsOmittedIsGoneFromEveryCopy(t *testing.T) {
	eachPair(t, func(t *testing.T, name, format string) {
		b := sample(t, name)
		for _, kind := range []string{"memories", "conversations", "messages", "documents", "skills", "tools", "schedules", "logs"} {
			out := export(t, b, core.ExportOptions{Format: format, Omit: []string{kind}, IncludeLogs: true})
			wantValid(t, out.Bundle)
			listed := map[string]string{"conversations": "timeline", "messages": "timeline"}[kind]
			if listed == "" {
				listed = kind
			}
			var gone []string
			for _, row := range rows(t, b, listed) {
				// The log's one line is a message, which stays.
				if text := strings.TrimSpace(row.Text); len(text) > 10 && kind != "logs" {
					gone = append(gone, text, escaped(text))
				}
			}
			wantText(t, everything(t, out.Bundle), nil, gone...)
			if format == b.Summary().Format {
				wantEqual(t, kind+" left", len(rows(t, out.Bundle, kind)), 0)
				wantEqual(t, kind+" reported", counted(out.report, kind, report.Dropped) > 0, len(rows(t, b, kind)) > 0)
			}
		}
	})
}

func TestAnyOneThingCanBeRemoved(t *testing.T) {
	for _, name := range fixture.Names {
		b := sample(t, name)
		for _, kind := range []string{"memories", "timeline", "documents", "skills", "tools", "schedules"} {
			before := rows(t, b, kind)
			for _, row := range some(before) {
				out := export(t, b, core.ExportOptions{Remove: []string{row.ID}})
				wantValid(t, out.Bundle)
				after := rows(t, out.Bundle, kind)
				for _, other := range before {
					stays := slices.ContainsFunc(after, func(r core.Row) bool { return r.Title == other.Title && r.Text == other.Text })
					if goes := other.Text == row.Text && other.Title == row.Title; stays == goes && other.Agent == 0 {
						t.Errorf("%s without %s: %s %q stays: %v", name, row.ID, other.ID, other.Text, stays)
					}
				}
			}
		}
	}
}

func TestPeopleAndDates(t *testing.T) {
	for _, c := range []struct {
		name         string
		options      core.ExportOptions
		stays, leave []string
	}{
		{"eliza.json", core.ExportOptions{OmitPeople: []string{"potter one"}}, []string{"Potter Two", "Friday"},
			[]string{"Potter One", "e0000000-0000-4000-8000-000000000001", "Monday's", "1230", "stoneware", "wheel_hand", "top left"}},
		{"eliza.json", core.ExportOptions{OnlyPerson: "Potter One"}, []string{"Monday's", "1230", "stoneware"}, []string{"Potter Two", "Friday", "bookings"}},
		{"eliza.json", core.ExportOptions{Before: "2026-03-03"}, []string{"Friday", "Bisque"}, []string{"Monday's", "stoneware"}},
		{"agentfy.txtar", core.ExportOptions{OnlyPerson: "7002"}, []string{"spelt", "On Thursdays"}, []string{"7001", "baguette", "two loaves", "cake"}},
		{"agentfy.txtar", core.ExportOptions{Omit: []string{"conversations"}}, []string{`"admin"`, "two loaves"}, []string{"Trying once more"}},
		{"legacy.af", core.ExportOptions{Before: "2025-04-02"}, []string{"bring a wick"}, []string{"My lamp"}},
		{"letta.af", core.ExportOptions{Remove: []string{"messages/0/2"}}, []string{"slack water"}, []string{"Good news", "Sent."}},
	} {
		out := export(t, sample(t, c.name), c.options)
		wantValid(t, out.Bundle)
		wantText(t, everything(t, out.Bundle), c.stays, c.leave...)
	}
	b := sample(t, "eliza.json")
	for saying, options := range map[string]core.ExportOptions{
		"YYYY-MM-DD": {Before: "03/02/2026"}, "Nobody": {OnlyPerson: "Potter Three"}, "memories": {Omit: []string{"chats"}}, "No row": {Remove: []string{"memories/0/99"}},
	} {
		_, err := tryExport(t, b, options)
		wantRefusal(t, err, refusal.BadOption, saying)
	}
}

func TestPublicIsAnAllowList(t *testing.T) {
	eachPair(t, func(t *testing.T, name, format string) {
		b := sample(t, name)
		var public, private []string
		for _, row := range rows(t, b, "memories") {
			if text := strings.TrimSpace(row.Text); row.Role != "instructions" && row.Role != "persona" {
				private = append(private, text)
			} else if row.Agent == 0 {
				public = append(public, text)
			}
		}
		for _, kind := range []string{"timeline", "documents", "schedules"} {
			for _, row := range rows(t, b, kind) {
				private = append(private, strings.TrimSpace(row.Text))
			}
		}
		private = append(private, "from a later release", "no reader knows", "Potter One", "7001", "house-style")
		wantText(t, everything(t, export(t, b, core.ExportOptions{Format: format, Public: true}).Bundle), public, private...)
	})
}

func TestEditsKeepTheRest(t *testing.T) {
	for _, name := range fixture.Names {
		b := sample(t, name)
		for _, row := range slices.Concat(rows(t, b, "instructions")[:1], rows(t, b, "memories")) {
			if !row.Editable {
				t.Fatalf("%s: %s is not editable", name, row.ID)
			}
			out := export(t, b, core.ExportOptions{Edits: core.Edits{Text: map[string]string{row.ID: "Rewritten."}}})
			wantValid(t, out.Bundle)
			wantText(t, everything(t, out.Bundle), []string{"Rewritten."}, escaped(strings.TrimSpace(row.Text)))
		}
	}
	token := "ghp_" + fixture.Random(fixture.NewRand(1), fixture.Alphanumeric, 36)
	out := export(t, sample(t, "eliza.json"), core.ExportOptions{Edits: core.Edits{Character: []byte(`{"topics":["raku","` + token + `"],"style":{"all":["Be slow"]}}`)}})
	wantEqual(t, "topics", out.Character().Topics, []string{"raku", "[removed: GitHub token]"})
	wantText(t, everything(t, out.Bundle), []string{"12345678901234567890", "Distrusts round numbers.", "Be slow"}, "Be brief")

	moved := core.Edits{Place: map[string]agent.Place{"memories/0/3": agent.Rules}}
	claw := export(t, sample(t, "letta.af"), core.ExportOptions{Format: "openclaw", Edits: moved, Remove: []string{"memories/0/0"}})
	wantText(t, contents(t, claw.Bundle)["AGENTS.md"], []string{"First boat"})
}
