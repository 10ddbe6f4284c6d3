package core_test

import (
	"os"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/unbale/unbale/core"
	"github.com/unbale/unbale/core/refusal"
)

// tests/node/vectors.test.mjs runs the same files through the JavaScript API.
func TestVectors(t *testing.T) {
	read := func(name string) []byte {
		data, err := os.ReadFile("../testdata/vectors/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	var vectors []struct {
		Name, Refusal, Says string
		Open                core.OpenOptions
		Export              *core.ExportOptions
	}
	if err := json.Unmarshal(read("index.json"), &vectors, json.MatchCaseInsensitiveNames(true)); err != nil || len(vectors) == 0 {
		t.Fatal(err)
	}
	codes := map[string]*refusal.Code{}
	for _, code := range refusal.Codes() {
		codes[code.Error()] = code
	}
	for _, v := range vectors {
		t.Run(v.Name, func(t *testing.T) {
			b, err := core.Open(t.Context(), read(v.Name+".bin"), v.Open)
			if err == nil && v.Export != nil {
				_, err = b.Export(t.Context(), *v.Export)
			}
			if v.Refusal != "" {
				wantRefusal(t, err, codes[v.Refusal], v.Says)
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestEveryCodeHasItsOwnWords(t *testing.T) {
	seen := map[string]bool{}
	for _, code := range refusal.Codes() {
		refused := code.New()
		if refused.Hint == "" || refused.Message == "" || seen[refused.Code] || seen[refused.Message] {
			t.Errorf("%+v", refused)
		}
		seen[refused.Code], seen[refused.Message] = true, true
	}
}
