package scan

import (
	"bytes"
	"iter"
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
func dotenvValues(text []byte) iter.Seq[hit] {
	return func(yield func(hit) bool) {
		end := 0
		for line := range bytes.Lines(text) {
			end += len(line)
			before, after, found := bytes.Cut(line, []byte("="))
			if !found {
				continue
			}
			name := bytes.TrimSpace(bytes.TrimPrefix(bytes.TrimLeft(before, "# \t"), []byte("export ")))
			value := bytes.Trim(after, " \t\r\n\"'")
			if wordAlphabet.holds(name) && !standsIn(value) && (strengthOf(name) != harmless || !isOrdinary(value) && !bytes.Contains(value, []byte(" "))) {
				from := end - len(after) + bytes.Index(after, value)
				if !yield(hit{from, from + len(value), dotenvRule, string(name)}) {
					return
				}
			}
		}
	}
}

var dotenvRule = &rule{
	id: "env-file", class: Secret, severity: High, certain: true, needsContext: true, label: "credential",
	reason: "A .env file holds a credential.",
}
