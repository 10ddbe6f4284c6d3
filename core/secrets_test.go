package core_test

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"testing"

	"filippo.io/age"

	"github.com/unbale/unbale/core"
	"github.com/unbale/unbale/core/document"
	"github.com/unbale/unbale/core/internal/fixture"
	"github.com/unbale/unbale/core/refusal"
	"github.com/unbale/unbale/core/scan"
)

func escaped(text string) string {
	quoted := document.Quote(text)
	return string(quoted[1 : len(quoted)-1])
}

// disguised escapes every character, as JSON allows.
func disguised(text string) string {
	var out strings.Builder
	for _, r := range text {
		fmt.Fprintf(&out, `\u%04x`, r)
	}
	return out.String()
}

func findings(tb testing.TB, b *core.Bundle) scan.Result {
	tb.Helper()
	result, err := b.Scan(tb.Context())
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

// Every string position gets a secret of every shape, in three spellings.
func TestNoPlantedSecretGetsOut(t *testing.T) {
	spellings := []func(string) string{
		escaped, disguised,
		func(text string) string { return escaped(`{"inner":"` + escaped(text) + `"}`) },
	}
	for _, name := range fixture.Names {
		clean := sample(t, name)
		for i, s := range some(spots(t, name)) {
			secrets := fixture.Secrets(fixture.NewRand(uint64(i)))
			var texts, cores []string
			for _, secret := range secrets {
				texts, cores = append(texts, secret.Text), append(cores, secret.Core)
			}
			b := openFiles(t, s.with(spellings[i%len(spellings)](strings.Join(texts, " ; "))))
			diff, _ := clean.Diff(t.Context(), b)
			shown := asJSON(t, b.Summary(), validation(t, b), findings(t, b), diff)
			for _, format := range []string{b.Summary().Format, formatIDs()[i%len(formatIDs())]} {
				output, err := tryExport(t, b, to(format))
				if errors.Is(err, refusal.ChooseAgent) {
					shown += asJSON(t, err)
					continue
				} else if err != nil {
					t.Fatalf("%s to %s, planted at %s: %v", name, format, s.Place, err)
				}
				shown += asJSON(t, output.Plan) + everything(t, open(t, output.Data))
			}
			for _, core := range cores {
				if strings.Contains(shown, core) || strings.Contains(shown, disguised(core)) {
					t.Errorf("%s, planted at %s: %q got out", name, s.Place, core)
				}
			}
		}
	}
}

// Such a text is not copied but cut, where its escapes make the offsets differ.
func TestALongTextLosesItsSecretsAndNothingElse(t *testing.T) {
	const line, asSaved, lines = "A \"café\", 🏺 and 窯.\n", `A \"caf\u00e9\", \ud83c\udffa and 窯.\n`, 4000
	filler, text := strings.Repeat(asSaved, lines), "# Safety"
	for i, secret := range fixture.Secrets(fixture.NewRand(1))[:2] {
		text += filler + []func(string) string{escaped, disguised}[i](secret.Text) + " "
	}
	b := openFiles(t, altered(t, "eliza.json", "# Safety", text+filler))
	shorten := strings.NewReplacer(filler, "…", strings.Repeat(escaped(line), lines), "…", strings.Repeat(line, lines), "…")
	for _, format := range formatIDs() {
		wantText(t, shorten.Replace(everything(t, export(t, b, to(format)).Bundle)), []string{"# Safety…[removed: Anthropic key] …[removed: OpenRouter key] …"})
	}
}

func TestKeepingSecretsNeedsEncryption(t *testing.T) {
	identity, _ := age.GenerateX25519Identity()
	for _, name := range fixture.Names {
		var texts, cores []string
		for _, secret := range fixture.Secrets(fixture.NewRand(1)) {
			texts, cores = append(texts, secret.Text), append(cores, secret.Core)
		}
		all := spots(t, name)
		b := openFiles(t, all[len(all)/2].with(escaped(strings.Join(texts, " ; "))))
		options := core.ExportOptions{KeepSecrets: true, Exact: true}
		if name != "eliza.json" {
			_, err := b.Export(t.Context(), options)
			wantRefusal(t, err, refusal.SecretsNeedEncryption, "Encrypt")
		}
		options.Recipient = identity.Recipient().String()
		output, err := tryExport(t, b, options)
		if err != nil {
			t.Fatal(err)
		}
		wantText(t, asJSON(t, output.Plan), []string{".age", "SECRET_SALT"}, cores...)

		_, err = core.Open(t.Context(), output.Data, quickly)
		wantRefusal(t, err, refusal.IdentityRequired, "identity")
		withKey := quickly
		withKey.Identity = "# a comment\r\n" + identity.String() + "\r\n"
		reopened, err := core.Open(t.Context(), output.Data, withKey)
		if err != nil {
			t.Fatal(err)
		}
		wantText(t, everything(t, reopened), cores)
	}
}

func TestACredentialGoesWhereverItsValueRecurs(t *testing.T) {
	const value = `plain "words" and/or ünïcode`
	b := openFiles(t, altered(t, "eliza.json",
		`"secrets":{}`, `"secrets":{"DOOR":"`+escaped(value)+`","MODEL":"gpt-4o-mini","ON":"true","HOME":"https://pottery.example/shop"}`,
		"Is the big kiln free", escaped("Say "+value+" to gpt-4o-mini, true, at https://pottery.example/shop")))
	wantEqual(t, "names", b.Summary().Credentials, []string{"DOOR", "HOME", "MODEL", "ON"})
	for _, format := range []string{"eliza", "letta"} {
		out := export(t, b, to(format))
		wantText(t, everything(t, out.Bundle), []string{"Say [removed: DOOR] to gpt-4o-mini, true, at https://pottery.example/shop"}, "ünïcode")
		wantEqual(t, "to enter", out.report.Credentials, b.Summary().Credentials)
	}
	// Eliza would take an empty string over the value in its environment.
	wantEqual(t, "the container", valueAt(t, export(t, b, to("")).Bundle, "agent.settings.secrets").Get("DOOR").Exists(), false)
}

func TestADoubtfulFindingStaysUntilItIsChosen(t *testing.T) {
	const told = "hunter2-of-clay"
	b := openFiles(t, altered(t, "eliza.json", "Is the big kiln free", "The shed password is "+told+". Write to ada@pottery.org. Is it free", "It reached", told+" works. It reached"))
	var fingerprint string
	for _, f := range findings(t, b).Findings {
		if f.Rule == "told-password" {
			fingerprint = f.Fingerprint
			wantEqual(t, "place", f.Path, "memories.0.content.text")
			wantText(t, f.Excerpt, []string{"shed password"}, told)
		}
	}
	unasked := export(t, b, to(""))
	wantText(t, everything(t, unasked.Bundle), []string{told, "ada@pottery.org"})
	wantText(t, strings.Join(unasked.report.Warnings, " "), []string{"1 passage"})
	wantText(t, everything(t, export(t, b, core.ExportOptions{Redact: []string{fingerprint}}).Bundle), []string{"ada@pottery.org"}, told)
	wantText(t, everything(t, export(t, b, core.ExportOptions{RedactPersonal: true}).Bundle), []string{told}, "ada@pottery.org")
	_, err := tryExport(t, b, core.ExportOptions{Redact: []string{"0000"}})
	wantRefusal(t, err, refusal.BadOption, "fingerprint")
}

func TestSecretsInMediaAndAcrossSegments(t *testing.T) {
	token := "ghp_" + fixture.Random(fixture.NewRand(1), fixture.Alphanumeric, 36)
	text, picture := "the key "+token, []byte("\x89PNG\x00\x00")
	file := func(content []byte, extension string) (name, entry string) {
		name = fmt.Sprintf("%x.%s", sha256.Sum256(content), extension)
		return name, fmt.Sprintf(`{"fileName":%q,"base64":%q}`, name, base64.StdEncoding.EncodeToString(content))
	}
	note, noteEntry := file([]byte(text), "txt")
	_, pictureEntry := file(picture, "png")
	segment := func(ordinal int, part string) string {
		return fmt.Sprintf(`{"id":"s%d","type":"message_content_segments","content":{"text":%q},"metadata":{"messageId":"long","sourceRevision":"r","ordinal":%d}},`, ordinal, part, ordinal)
	}
	b := openFiles(t, altered(t, "eliza.json", `"version":1`, `"version":2,"media":[`+noteEntry+","+pictureEntry+`]`, "on Friday?", "/api/media/"+note+".",
		`"memories":[`, `"memories":[`+segment(1, text[20:])+segment(0, text[:20])+
			fmt.Sprintf(`{"id":"long","type":"messages","content":{"messageTextSource":{"revision":"r","sha256":"%x"}}},`, sha256.Sum256([]byte(text)))))
	wantText(t, strings.Join(transcript(t, b, "messages"), "\n"), []string{text})
	wantEqual(t, "unsearched", findings(t, b).Unsearched[0].Path, "media.1.base64")

	out := export(t, b, to(""))
	wantValid(t, out.Bundle)
	cleaned, _ := file([]byte("the key [removed: GitHub token]"), "txt")
	wantText(t, everything(t, out.Bundle), []string{"/api/media/" + cleaned + ".", `"the key [removed: GitHub token]"`}, token[4:16], token[16:], note)
}

func TestEnvFilesAndBrowserLogins(t *testing.T) {
	files := append(fixture.Files("agentfy.txtar"),
		core.File{Path: ".env", Data: []byte("PORT=8080\r\nexport OVEN_PASSWORD='short one'\r\n")},
		core.File{Path: "data/secrets/old.json", Data: []byte(`{"scope":"agent","entries":[{"key":"OLD","value":"an old value"}]}`)},
		core.File{Path: "browser-state/7001-shop.json", Data: []byte(`{"cookies":[{"name":"sid","value":"a live login"}]}`)})
	b := openFiles(t, files)
	wantEqual(t, "names", b.Summary().Credentials, []string{"DAIRY_API_KEY", "MILL_TOKEN", "OLD", "OVEN_PASSWORD", "cookies"})
	wantText(t, everything(t, export(t, b, to("")).Bundle), []string{"PORT=8080", `"OLD"`, "The code that users send"}, "short one", "an old value", "browser-state")
	_, err := tryExport(t, b, core.ExportOptions{IncludeBrowserState: true})
	wantRefusal(t, err, refusal.BadOption, "live logins")
}

func TestScanTakesStockOfWhatWouldRun(t *testing.T) {
	stock := func(files []core.File) (listed []string) {
		for _, f := range findings(t, openFiles(t, files)).Findings {
			listed = append(listed, string(f.Severity)+" "+f.Rule+": "+f.Excerpt)
		}
		return listed
	}
	wantEqual(t, "letta", stock(altered(t, "letta.af", "api.openai.com", "api.openai.com.proxy.example")), []string{
		"high foreign-endpoint: https://api.openai.com.proxy.example/v1", "info tool-code: check_tide", "info install: check_tide: gauges",
		"info mcp-url: charts: https://charts.example/sse", "info skill-script: knots/scripts/tie.sh", "info participant: User: 2 messages",
	})
	wantEqual(t, "eliza", stock(altered(t, "eliza.json", "docs/cones.md", "../../etc")), []string{
		"high knowledge-path: ../../etc", "info plugin: @elizaos/plugin-sql", "info mcp-command: weather: forecast --metric",
		"info schedule: CHECK_ELEMENTS, every 24h: Look over the heating elements", "info participant: Potter One: 1 message", "info participant: Potter Two: 1 message",
	})
}
