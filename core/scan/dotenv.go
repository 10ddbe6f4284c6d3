package scan

import (
	"bytes"
	"path"
	"strings"

	"github.com/unbale/unbale/core/document"
)

// isDotenv reports whether v is the content of a .env file, in a package or in a skill.
func isDotenv(v document.Value) bool {
	name := v.Name()
	if v.Kind() == document.Text {
		name = []byte(v.Doc().Path)
	}
	if !bytes.Contains(name, []byte(".env")) {
		return false
	}
	base := path.Base(string(name))
	return (strings.HasPrefix(base, ".env") || strings.HasSuffix(base, ".env")) && !isTemplateEnding(path.Ext(base))
}

var isTemplateEnding = oneOf(".example .sample .template")

// dotenvValues finds the values in a .env file that are credentials, by their
// name or because they are nothing ordinary.
func dotenvValues(text []byte) (hits []hit) {
	start := 0
	for line := range bytes.Lines(text) {
		before, after, found := bytes.Cut(line, []byte("="))
		name := bytes.TrimSpace(bytes.TrimPrefix(bytes.TrimLeft(before, "# \t"), []byte("export ")))
		value := bytes.Trim(after, " \t\r\n\"'")
		if found && wordAlphabet.holds(name) && !standsIn(value) && (strengthOf(name) != harmless || !isOrdinary(value) && !bytes.Contains(value, []byte(" "))) {
			from := start + len(before) + 1 + bytes.Index(after, value)
			hits = append(hits, hit{from, from + len(value), dotenvRule, string(name)})
		}
		start += len(line)
	}
	return hits
}

var dotenvRule = &rule{
	id: "env-file", class: Secret, severity: High, certain: true, needsContext: true, label: "credential",
	reason: "A .env file holds a credential.",
}
