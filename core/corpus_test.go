package core_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/unbale/unbale/core"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/format/aistack"
	"github.com/unbale/unbale/core/refusal"
	"github.com/unbale/unbale/core/scan"
)

// These tests run on real exports, which are not part of the project. They need
// UNBALE_CORPUS to name their folder.

func corpusPath(t *testing.T, name string) string {
	t.Helper()
	if os.Getenv("UNBALE_CORPUS") == "" || testing.Short() {
		t.Skip("UNBALE_CORPUS is not set")
	}
	return filepath.Join(os.Getenv("UNBALE_CORPUS"), name)
}

func readCorpus(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(corpusPath(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func readIndex[T any](t *testing.T, name string) (index T) {
	t.Helper()
	if err := json.Unmarshal(readCorpus(t, name), &index); err != nil {
		t.Fatal(err)
	}
	return index
}

func openCorpus(t *testing.T, name, password string) (*core.Bundle, error) {
	t.Helper()
	folder := os.DirFS(corpusPath(t, name))
	var files []core.File
	if fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, core.File{Path: path, Data: readCorpus(t, filepath.Join(name, path))})
		}
		return err
	}) == nil {
		return core.OpenFolder(t.Context(), files, core.OpenOptions{})
	}
	return core.Open(t.Context(), readCorpus(t, name), core.OpenOptions{Password: password})
}

func mustOpenCorpus(t *testing.T, name, password string) *core.Bundle {
	t.Helper()
	b, err := openCorpus(t, name, password)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return b
}

func removedAt(t *testing.T, b *core.Bundle) (removed, doubtful []string) {
	t.Helper()
	for _, f := range findings(t, b).Findings {
		if place := (document.Place{File: f.File, Path: f.Path}).String(); f.Removed {
			removed = append(removed, place)
		} else if f.Severity == scan.High {
			doubtful = append(doubtful, place)
		}
	}
	return removed, doubtful
}

func TestCorpusEliza(t *testing.T) {
	for _, archive := range readIndex[struct {
		Archives []struct {
			File, Password, AgentName string
			Counts                    map[string]int
			PlantedSecrets            []string
			Version                   int
		}
	}](t, "eliza/index.json").Archives {
		b := mustOpenCorpus(t, "eliza/"+archive.File, archive.Password)
		wantEqual(t, archive.File, []any{b.Summary().Agents[0].Name, b.Summary().Records, b.Summary().Warnings}, []any{archive.AgentName, archive.Counts, []string{}})
		wantEqual(t, archive.File+" valid", validation(t, b).Valid, archive.Version == 2 || archive.File == "in-memory.eliza-agent")
		removed, told := removedAt(t, b)
		wantEqual(t, archive.File+" secrets", slices.Sorted(slices.Values(append(removed, told...))), slices.Sorted(slices.Values(archive.PlantedSecrets)))
	}
}

func TestCorpusLetta(t *testing.T) {
	for name, expected := range readIndex[map[string]struct {
		Layout                          string
		Blocks, Tools, Messages, Skills int
		Agents                          []struct {
			Name, Model   string
			Blocks, Tools int
			SecretNames   []string `json:"secret_names"`
		}
	}](t, "letta/expected.json") {
		b := mustOpenCorpus(t, "letta/"+name, "")
		s := b.Summary()
		wantEqual(t, name, []int{s.Records["blocks"], s.Records["tools"], s.Records["messages"], s.Records["skills"]},
			[]int{expected.Blocks, expected.Tools, expected.Messages, expected.Skills})
		for i, a := range expected.Agents {
			wantEqual(t, name, []any{s.Agents[i].Name, s.Agents[i].Model, s.Agents[i].Counts.Memories, s.Agents[i].Counts.Tools}, []any{a.Name, a.Model, a.Blocks, a.Tools})
		}
		wantEqual(t, name+" credentials", s.Credentials, expected.Agents[0].SecretNames)
		wantEqual(t, name+" valid", validation(t, b).Valid, expected.Layout == "current")
	}
}

func TestCorpusAistack(t *testing.T) {
	for _, vector := range readIndex[struct {
		Vectors []struct {
			File     string
			Upstream struct{ Import string }
			Expect   struct {
				Digest string `json:"computed_digest"`
			}
		}
	}](t, "aistack/index.json").Vectors {
		b, err := openCorpus(t, "aistack/"+vector.File, "")
		wantEqual(t, vector.File+" accepted", err == nil && validation(t, b).Valid, vector.Upstream.Import == "accept")
		if vector.Expect.Digest != "" {
			wantEqual(t, vector.File+" digest", aistack.Digest(valueAt(t, b, "")), vector.Expect.Digest)
		}
	}
}

func TestCorpusAgentfy(t *testing.T) {
	index := readIndex[struct {
		Folder   string
		Archives []struct{ File, Expect string }
	}](t, "agentfy/index.json")
	want := export(t, mustOpenCorpus(t, "agentfy/"+index.Folder, ""), to(""))
	wantText(t, everything(t, want.Bundle), []string{"SMTP_PASSWORD"}, "FAKE-")
	for _, archive := range index.Archives {
		b, err := openCorpus(t, "agentfy/"+archive.File, "")
		if archive.Expect == "unsupported-method" {
			wantRefusal(t, err, refusal.UnsupportedMethod, "method 12")
		} else if err != nil || !slices.Equal(export(t, b, to("")).data, want.data) {
			t.Errorf("%s gives another agent (%v)", archive.File, err)
		}
	}
}

func TestCorpusSkills(t *testing.T) {
	for _, skill := range readIndex[struct {
		Skills []struct {
			File        string
			Frontmatter struct{ Name, Description string }
		}
	}](t, "openclaw/index.json").Skills {
		row := rows(t, mustOpenCorpus(t, "openclaw/"+skill.File, ""), "skills")[0]
		wantEqual(t, skill.File, row.Title+": "+row.Detail, skill.Frontmatter.Name+": "+skill.Frontmatter.Description)
	}
	b := mustOpenCorpus(t, "letta/lettabot.af", "")
	for _, format := range []string{"agentfy", "openclaw"} {
		written, checked := contents(t, export(t, b, to(format)).Bundle), 0
		for skill := range valueAt(t, b, "skills").Objects() {
			checked++
			for file := range skill.Get("files").Members() {
				if path := fmt.Sprintf("skills/%s/%s", skill.Get("name").Text(), file.Name()); written[path] != file.Text() {
					t.Errorf("%s: %s is not as it was", format, path)
				}
			}
		}
		wantEqual(t, "skills", checked, 46)
	}
}

// The files without planted secrets lose nothing, and raise no alarm.
func TestCorpusHasNoFalseAlarm(t *testing.T) {
	for _, pattern := range []string{"letta/*.af", "eliza-characters/*.json", "openclaw/workspace*", "openclaw/skills/*", "aistack/letta/*", "aistack/real/*"} {
		names, _ := filepath.Glob(corpusPath(t, pattern))
		if len(names) == 0 {
			t.Errorf("nothing matches %s", pattern)
		}
		for _, name := range names {
			removed, alarms := removedAt(t, mustOpenCorpus(t, strings.TrimPrefix(name, corpusPath(t, "")), ""))
			wantEqual(t, filepath.Base(name), append(removed, alarms...), nil)
		}
	}
}

func TestCorpusRulesStillBindInOpenClawGroups(t *testing.T) {
	b := mustOpenCorpus(t, "letta/evie.af", "")
	loadedInGroups, rules := contents(t, export(t, b, to("openclaw")).Bundle)["AGENTS.md"], 0
	for _, block := range rows(t, b, "memories") {
		if block.Agent == 0 && (strings.HasSuffix(block.Title, "rules") || block.Title == "guardrails") {
			rules++
			wantText(t, loadedInGroups, []string{block.Text})
		}
	}
	wantEqual(t, "blocks of rules", rules, 4)
}
