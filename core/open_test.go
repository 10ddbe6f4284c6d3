package core_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/unbale/unbale/core"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/internal/fixture"
	"github.com/unbale/unbale/core/progress"
	"github.com/unbale/unbale/core/refusal"
)

func TestAnyChangedByteOrCutIsRefused(t *testing.T) {
	file := fixture.Seal(fixture.Gzip(fixture.Bytes("eliza.json")))
	// Real derivation, since a changed count must be noticed; few rounds suffice to show it.
	options := core.OpenOptions{Password: fixture.Password}
	options.Limits.Iterations = 2000
	refused := func(what string, at int, data []byte) {
		_, err := core.Open(t.Context(), data, options)
		if !slices.ContainsFunc([]error{refusal.NotAnArchive, refusal.BadHeader, refusal.TooNew, refusal.TooLarge, refusal.WrongPassword},
			func(code error) bool { return errors.Is(err, code) }) {
			t.Fatalf("%s at %d: %v", what, at, err)
		}
	}
	for at := range file {
		refused("cut", at, file[:at])
		for _, flip := range []byte{0x01, 0x02, 0x80, 0xff} {
			changed := bytes.Clone(file)
			changed[at] ^= flip
			refused("changed", at, changed)
		}
	}
	if _, err := core.Open(t.Context(), file, options); err != nil {
		t.Fatal(err)
	}
}

func zipped(tb testing.TB, files []core.File, rename func(string) string) []byte {
	tb.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, file := range files {
		writer, _ := archive.Create(rename(file.Path))
		_, _ = writer.Write(file.Data)
	}
	if err := archive.Close(); err != nil {
		tb.Fatal(err)
	}
	return out.Bytes()
}

func tarred(tb testing.TB, files []core.File, folder string) []byte {
	tb.Helper()
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	_ = archive.WriteHeader(&tar.Header{Name: folder + "link", Typeflag: tar.TypeLink, Linkname: "../../etc/passwd"})
	for _, file := range files {
		_ = archive.WriteHeader(&tar.Header{Name: folder + file.Path, Size: int64(len(file.Data)), Mode: 0o644})
		_, _ = archive.Write(file.Data)
	}
	if err := archive.Close(); err != nil {
		tb.Fatal(err)
	}
	return fixture.Gzip(out.Bytes())
}

// meaning is what a bundle says, whatever its line ends.
func meaning(tb testing.TB, b *core.Bundle) string {
	tb.Helper()
	said := []any{b.Summary().Format, b.Summary().Agents, b.Summary().Credentials}
	for _, kind := range []string{"instructions", "memories", "timeline", "documents", "skills", "tools", "schedules"} {
		for _, row := range rows(tb, b, kind) {
			said = append(said, row.Role, row.Title, strings.Fields(row.Text), row.Time)
		}
	}
	return asJSON(tb, said...)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	saves := map[string]func([]byte) []byte{
		"BOM":         func(data []byte) []byte { return append([]byte("\ufeff"), data...) },
		"CRLF":        func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")) },
		"blank lines": func(data []byte) []byte { return slices.Concat([]byte("\n\n"), data, []byte("\n \n")) },
		"UTF-16": func(data []byte) []byte {
			encoded, _ := utf16.Bytes(data)
			return encoded
		},
	}
	for _, name := range fixture.Names {
		clean := sample(t, name)
		ids := uuidShape.FindAllString(everything(t, export(t, clean, to("character")).Bundle), -1)
		for how, save := range saves {
			t.Run(name+" "+how, func(t *testing.T) {
				files := fixture.Files(name)
				for i := range files {
					files[i].Data = save(files[i].Data)
				}
				b := openFiles(t, files)
				wantEqual(t, "meaning", meaning(t, b), meaning(t, clean))
				wantValid(t, export(t, b, to("")).Bundle)
				wantEqual(t, "ids", uuidShape.FindAllString(everything(t, export(t, b, to("character")).Bundle), -1), ids)
			})
		}
	}
}

func TestPackagingsGiveTheSameAgent(t *testing.T) {
	for _, name := range fixture.Names {
		files := fixture.Files(name)
		clean := openFiles(t, files)
		if files[0].Path == "" {
			files[0].Path = "agent (1).txt"
		}
		clutter := append(slices.Clone(files), core.File{Path: ".DS_Store", Data: []byte{0}}, core.File{Path: "._" + files[0].Path, Data: []byte{0}},
			core.File{Path: ".git/HEAD"}, core.File{Path: "node_modules/a/SOUL.md"}, core.File{Path: "data/memory.sqlite-wal"})
		for how, data := range map[string][]byte{
			"zip":       zipped(t, files, func(path string) string { return path }),
			"Finder":    zipped(t, clutter, func(path string) string { return "My Agent/" + norm.NFD.String(path) }),
			"Explorer":  zipped(t, files, func(path string) string { return `outer\inner\` + strings.ReplaceAll(path, "/", `\`) }),
			"lowercase": zipped(t, files, strings.ToLower),
			"tar.gz":    tarred(t, clutter, "./top/"),
		} {
			t.Run(name+" "+how, func(t *testing.T) {
				b, err := core.Open(t.Context(), data, quickly)
				if err != nil {
					t.Fatal(err)
				}
				wantEqual(t, "meaning", meaning(t, b), meaning(t, clean))
				out := export(t, b, to(""))
				wantValid(t, out.Bundle)
				wantText(t, everything(t, out.Bundle), nil, ".git/", "node_modules", "sqlite", "DS_Store")
			})
		}
	}
}

func TestBackupsAndLoneSkills(t *testing.T) {
	const home = "payload/posix/home/ada/.openclaw/"
	files := []core.File{
		{Path: "manifest.json", Data: []byte(`{"schemaVersion":1,"archiveRoot":"b","paths":{"workspaceDirs":["/nowhere","/home/ada/.openclaw/workspace"]}}`)},
		{Path: home + "openclaw.json", Data: []byte("{token: 'private'}")}, {Path: home + "workspace-two/SOUL.md", Data: []byte("another")},
	}
	_, err := core.Open(t.Context(), tarred(t, files, "b/"), quickly)
	wantRefusal(t, err, refusal.NotAnArchive, "no workspace")
	for _, file := range fixture.Files("openclaw.txtar") {
		files = append(files, core.File{Path: home + "workspace/" + file.Path, Data: file.Data})
	}
	backup := open(t, tarred(t, append(files, files[0]), "b/"))
	wantEqual(t, "the workspace", contents(t, backup), contents(t, sample(t, "openclaw.txtar")))
	wantText(t, asJSON(t, export(t, backup, to("")).report), []string{"Of a backup", "openclaw.json", "Links"})

	skill := []byte("---\nname: weigh\ndescription: Use when: a hive is lifted\n---\nTilt it.\n")
	for _, b := range []*core.Bundle{open(t, skill), openFiles(t, []core.File{{Path: "weigh/SKILL.md", Data: skill}, {Path: "weigh/AGENTS.md"}})} {
		wantEqual(t, "skill", b.Summary().Agents[0].Name+": "+rows(t, b, "skills")[0].Detail, "weigh: Use when: a hive is lifted")
		wantValid(t, export(t, b, to("agentfy")).Bundle)
	}
}

func TestCancelAtEveryStage(t *testing.T) {
	file := fixture.Seal(fixture.Gzip(altered(t, "eliza.json", `"memories":[`, `"memories":[`+strings.Repeat(`{"id":"m","content":{"text":"`+strings.Repeat("la ", 999)+`"}},`, 500))[0].Data))
	for _, stage := range []progress.Stage{
		progress.Decrypting, progress.Unpacking, progress.Reading, progress.Scanning, progress.Writing, progress.Packing, progress.Encrypting,
	} {
		ctx, cancel := context.WithCancel(t.Context())
		ctx = progress.With(ctx, func(step progress.Step) {
			if step.Stage == stage {
				cancel()
			}
		})
		b, err := core.Open(ctx, file, quickly)
		if err == nil {
			_, err = b.Export(ctx, core.ExportOptions{Password: fixture.Password})
		}
		wantRefusal(t, err, refusal.Cancelled, "")
	}
}

func TestADiffCanBeCancelledAmongTheMessages(t *testing.T) {
	b := openFiles(t, packageOf("SOUL.md", "Calm.", "data/sessions/web:1.jsonl",
		strings.Repeat(`{"type":"user","data":{"text":"`+strings.Repeat("la ", 999)+`"}}`+"\n", 1000)))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last progress.Step
	after := 0
	ctx = progress.With(ctx, func(step progress.Step) {
		if ctx.Err() != nil {
			after++
		} else if step == last { // a second checkpoint within one kind
			cancel()
		}
		last = step
	})
	_, err := b.Diff(ctx, b)
	wantRefusal(t, err, refusal.Cancelled, "")
	wantEqual(t, "checkpoints after the cancel", after, 0)
}

func TestListsPageAndSearch(t *testing.T) {
	b := sample(t, "eliza.json")
	list := func(kind string, options core.ListOptions) (texts []string) {
		page, err := b.List(t.Context(), kind, options)
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range page.Items {
			texts = append(texts, row.Title+": "+row.Text)
		}
		return texts
	}
	wantEqual(t, "oldest first", list("messages", core.ListOptions{Offset: 1, Limit: 1}), []string{"Kiln: It reached 1230 degrees."})
	wantEqual(t, "search", list("messages", core.ListOptions{Search: "FRIDAY", MaxText: 6}), []string{"Potter Two: Is the"})
	wantEqual(t, "past the end", list("messages", core.ListOptions{Offset: 9}), nil)
	bookings := rows(t, b, "conversations")[0]
	wantEqual(t, "one conversation", list("timeline", core.ListOptions{Conversation: bookings.ID}), []string{"Potter Two: Is the big kiln free on Friday?"})
	wantEqual(t, "by id", list("timeline", core.ListOptions{ID: "messages/0/1"}), []string{"READ_LOG: peak of the curve found"})
	wantEqual(t, "counts", b.Summary().Agents[0].Counts, core.Counts{Memories: 2, Conversations: 2, Messages: 3, Documents: 1, Tools: 2, Schedules: 1})

	overview, total, said := b.Overview(), 0, 0
	for _, share := range overview.Space {
		total += share.Bytes
	}
	for _, span := range overview.Activity {
		said += span.Messages
	}
	wantEqual(t, "overview", []int{total, said}, []int{b.Summary().UnpackedSize, 3})
}

// A repeated key means its last value, and keys are case-sensitive, as for every importer.
func TestThePreviewIsWhatTheImporterReads(t *testing.T) {
	b := openFiles(t, altered(t, "eliza.json", `"name":"Kiln","username"`, `"name":"Decoy","n\u0061me":"Real","Name":"Other","username"`,
		`"memories":[`, `"memories":[{"id":"x","content":{"text":"hidden away"}}],"memories":[`))
	wantEqual(t, "name", b.Summary().Agents[0].Name, "Real")
	wantText(t, everything(t, export(t, b, core.ExportOptions{Omit: []string{"messages"}}).Bundle), nil, "hidden away")
}

func TestAFolderReportsItsLinksAndKeepsWhatIsExecutable(t *testing.T) {
	out := export(t, openFiles(t, []core.File{
		{Path: "SOUL.md", Data: []byte("Be brief.")},
		{Path: "notes.md", Link: true},
		{Path: "run", Data: []byte("echo ran"), Executable: true},
	}), to("openclaw"))
	wantText(t, asJSON(t, out.report), []string{"notes.md", "Links and devices are never followed"})
	written, err := zip.NewReader(bytes.NewReader(out.data), int64(len(out.data)))
	if err != nil {
		t.Fatal(err)
	}
	executable := map[string]bool{}
	for _, file := range written.File {
		if !file.Mode().IsDir() {
			executable[path.Base(file.Name)] = file.Mode()&0o100 != 0
		}
	}
	wantEqual(t, "executable", executable, map[string]bool{"SOUL.md": false, "run": true})
}

func TestASummaryIntroducesAnAgentThatHasNoDescription(t *testing.T) {
	for name, want := range map[string]string{"eliza.json": "Keeps the firing log.", "openclaw.txtar": "unhurried"} {
		wantEqual(t, name, sample(t, name).Summary().Agents[0].Description, want)
	}
}

func TestASkillsFilesCanBeRead(t *testing.T) {
	b := sample(t, "letta.af")
	options := core.ListOptions{Skill: rows(t, b, "skills")[0].ID, Search: "echo"}
	found, err := b.List(t.Context(), "files", options)
	if err != nil || found.Total != 1 {
		t.Fatal(found, err)
	}
	script := found.Items[0]
	wantEqual(t, "path and size", []any{script.Title, script.Count}, []any{"scripts/tie.sh", len(script.Text)})
	options.Search, options.ID = "", script.ID
	again, _ := b.List(t.Context(), "files", options)
	wantEqual(t, "by its id", again, found)
	_, err = b.List(t.Context(), "files", core.ListOptions{Skill: rows(t, b, "tools")[0].ID})
	wantRefusal(t, err, refusal.BadOption, "not the id of a skill")
}

func TestSealingNeverOverwritesABorrowedFile(t *testing.T) {
	roomy := slices.Grow(fixture.Bytes("letta.af"), 1<<20)
	b := open(t, roomy)
	const recipient = "age12cdndfjcrrkjz2wmljy5wvw9s7a5qgxmqwl4nck8zlq3nf8d6uhsx4rj7v"
	if _, err := tryExport(t, b, core.ExportOptions{Exact: true, KeepSecrets: true, Borrow: true, Recipient: recipient}); err != nil {
		t.Fatal(err)
	}
	wantEqual(t, "the input", roomy, fixture.Bytes("letta.af"))
}

func TestBorrowedPartsAreTheSameFile(t *testing.T) {
	secret := fixture.Secrets(fixture.NewRand(1))[0]
	b := open(t, append([]byte(`{"name":"Dot","bio":["`+strings.Repeat("long ", 2000)+`"],"system":`), append(document.Quote(secret.Text), '}')...))
	whole := export(t, b, core.ExportOptions{}).data
	borrowed, err := b.Export(t.Context(), core.ExportOptions{Borrow: true})
	if err != nil || len(borrowed.Parts) < 2 || borrowed.Data != nil {
		t.Fatalf("got %+v and %v, want the file in several parts", borrowed, err)
	}
	wantEqual(t, "the file", slices.Concat(borrowed.Parts...), whole)

	options := core.SendOptions{ExportOptions: core.ExportOptions{Borrow: true}}
	options.Target, options.URL = "multipart", "https://upload.example/"
	prepared, err := b.Prepare(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, string(slices.Concat(prepared.Parts...)), []string{"\r\n\r\n" + string(whole) + "\r\n--"}, secret.Core)
}

func TestAnOutputSharesNoBytesWithItsBundle(t *testing.T) {
	for _, data := range [][]byte{fixture.Bytes("letta.af"), document.Quote(`{"name":"Dot","bio":[]}`), fixture.Seal(fixture.Gzip(fixture.Bytes("eliza.json")))} {
		b := open(t, data)
		before := everything(t, b)
		options := core.ExportOptions{Exact: true, KeepSecrets: b.Summary().Encrypted}
		clear(export(t, b, options).data)
		wantEqual(t, "the bundle", everything(t, b), before)
		export(t, b, options)
	}
}
