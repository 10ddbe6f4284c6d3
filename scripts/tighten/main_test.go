package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestARewrittenModule(t *testing.T) {
	attempt := func(environment []string, name string, args ...string) (string, error) {
		command := exec.CommandContext(t.Context(), name, args...) //nolint:gosec // go and node, with the arguments below
		command.Env = environment
		output, err := command.CombinedOutput()
		return strings.TrimSpace(string(output)), err
	}
	run := func(environment []string, name string, args ...string) string {
		output, err := attempt(environment, name, args...)
		if err != nil {
			t.Fatalf("%s %v: %v\n%s", name, args, err, output)
		}
		return output
	}
	path := filepath.Join(t.TempDir(), "exercise.wasm")
	run(append(os.Environ(), "GOOS=js", "GOARCH=wasm"), "go", "build", "-o", path, "./testdata/exercise")
	original, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	rewritten := rewriteModule(original)
	if err := os.WriteFile(path, rewritten, 0o600); err != nil {
		t.Fatal(err)
	}
	loader := filepath.Join(run(nil, "go", "env", "GOROOT"), "lib/wasm/wasm_exec_node.js")
	bare := []string{} // Go's start-up in WebAssembly takes only a small environment

	t.Run("computes the same", func(t *testing.T) {
		if got, want := run(bare, "node", loader, path), run(nil, "go", "run", "./testdata/exercise"); got != want || want == "" {
			t.Errorf("got %q, want %q", got, want)
		}
	})
	t.Run("stops at every failed check", func(t *testing.T) {
		for _, fault := range []string{"index", "slice", "nil", "divide", "type"} {
			output, err := attempt(bare, "node", loader, path, fault)
			if err == nil || !strings.HasPrefix(output, "before\n") || !strings.Contains(output, "RuntimeError: unreachable") || strings.Contains(output, "\nafter") {
				t.Errorf("%s: %v\n%s", fault, err, output)
			}
		}
	})
	t.Run("has one bucket for each function", func(t *testing.T) {
		if !bytes.Contains(memoryOf(original), bucketsOf(9)) || bytes.Contains(memoryOf(rewritten), bucketsOf(9)) {
			t.Error("the index of functions is not as expected")
		}
	})
	t.Run("has no names for tracebacks", func(t *testing.T) {
		if name := []byte("main.throughWrappers\x00"); !bytes.Contains(original, name[:len(name)-1]) || bytes.Contains(rewritten, name) {
			t.Error("they are still there: is this release of Go among knownReleases?")
		}
	})
}

func memoryOf(module []byte) []byte {
	for r := (reader{module[headerSize:]}); ; {
		if id, section := r.take(1)[0], r.take(r.number()); id == dataSection {
			return loadData(section)
		}
	}
}
