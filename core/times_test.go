package core_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/unbale/unbale/core/format"
)

// The verdicts are those of `new Date(text)` in Node.
func TestElizaTakesOnlyTheTimesThatJavaScriptReads(t *testing.T) {
	const nine = "1772355600000"
	for text, isDate := range map[string]bool{
		"2026-03-01T09:00:00Z": true, "2026-03-01t09:00:00z": true, "2026-03-01T11:00:00+0200": true, "2026-03-01T09:00": true,
		"2026-03-01 11:00:00+02": true, "2026-03-01 09:00:00 UTC": true, " 2026-03-01 9:00:00": true,
		"2026-03-01T11:00:00+02": false, "2026-03-01T09:00:00,0Z": false, "2026-03-01 09:00:00,0Z": false, "2026-03-01T09:00:00 UTC": false,
		"2026-03-01T11:00:00 +02:00": false, "2026-03-01T9:00:00Z": false, " 2026-03-01T09:00:00Z": false, "2026-03-01T09:00:00Z ": false,
	} {
		b := openFiles(t, altered(t, "eliza.json", "1772532000000", `"`+text+`"`))
		faulted := slices.ContainsFunc(validation(t, b).Problems, func(p format.Problem) bool { return p.Path == "memories.0.createdAt" })
		wantEqual(t, text+" is a date", !faulted, isDate)
		if !isDate {
			wantEqual(t, text+" mended", string(valueAt(t, export(t, b, to("eliza")).Bundle, "memories.0.createdAt").Raw()), nine)
		}
	}
}

func TestWhatOnlySomeImportersMindIsMendedAndWarnedOf(t *testing.T) {
	faults := validation(t, sample(t, "eliza.json")).ProblemCount
	for _, c := range []struct{ old, with, warning, path, mended string }{
		{"1772532000000", "1772532000", "in seconds", "memories.0.createdAt", "1772532000000"},
		{`"name":"Pottery"`, `"name":"Pottery","createdAt":"soon"`, "v2 importer does not", "worlds.0.original_createdAt", `"soon"`},
		{`"updateInterval"`, `"wakeAt":-1,"updateInterval"`, "v2 importer does not", "tasks.0.metadata.original_wakeAt", "-1"},
		{`"type":"useModel",`, "", "no type", "logs.0.type", `"action"`},
	} {
		b := openFiles(t, altered(t, "eliza.json", c.old, c.with))
		verdict := validation(t, b)
		wantEqual(t, "faults", verdict.ProblemCount, faults)
		wantText(t, strings.Join(verdict.Warnings, " "), []string{c.warning})
		wantEqual(t, c.path, string(valueAt(t, export(t, b, to("eliza")).Bundle, c.path).Raw()), c.mended)
	}
}
