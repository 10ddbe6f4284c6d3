// Command tighten makes a WebAssembly module from the Go compiler faster and
// smaller, in place. A program that does not fault computes what it did before.
//
//   - traps.go: a failed bounds or nil check stops the module instead of panicking.
//   - function.go and jumps.go: each branch goes straight to its target.
//   - shorten.go: a few runs of instructions get a shorter spelling.
//   - tracebacks.go: the tables that only a printed traceback reads are left out.
//   - curves.go: so are the NIST curves, which nothing uses.
//   - buckets.go: and the part of the runtime's index of functions that is never read.
//   - data.go: the data is stored in fewer segments.
//
// Each step leaves alone whatever is not in exactly the form that it expects.
// Functions are told apart by their names, which are then dropped, as -ldflags=-s would.
//
// Usage: tighten MODULE
package main

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: tighten MODULE")
		os.Exit(2)
	}
	module, err := os.ReadFile(os.Args[1]) //nolint:gosec // the build names the file
	if err == nil {
		err = os.WriteFile(os.Args[1], rewriteModule(module), 0o600) //nolint:gosec // as above
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "tighten:", err)
		os.Exit(1)
	}
}

const headerSize, customSection, codeSection, dataSection = 8, 0, 10, 11

func rewriteModule(module []byte) []byte {
	var ids []byte
	var sections [][]byte
	var names functionNames
	knownRuntime := false
	for r := (reader{module[headerSize:]}); len(r.rest) > 0; {
		id, section := r.take(1)[0], r.take(r.number())
		if content, isNames := bytes.CutPrefix(section, []byte("\x04name")); isNames && id == customSection {
			names = readNames(content)
			continue
		}
		knownRuntime = knownRuntime || id == customSection && knownReleases.Match(section)
		ids, sections = append(ids, id), append(sections, section)
	}
	out := bytes.Clone(module[:headerSize])
	for i, section := range sections {
		switch ids[i] {
		case codeSection:
			section = rewriteCode(section, names)
		case dataSection:
			memory := loadData(section)
			if knownRuntime {
				dropTracebacks(memory)
				clearUnusedBuckets(memory)
			}
			dropCurveTable(memory)
			section = storeData(memory)
		}
		out = appendSized(append(out, ids[i]), section)
	}
	return out
}

// functionNames are those of the bodies, in order. Calls count the imports first.
type functionNames struct {
	imports int
	bodies  []string
}

func (n functionNames) of(call instruction) string {
	if call.op != opCall || call.operands[0] < n.imports {
		return ""
	}
	return n.bodies[call.operands[0]-n.imports]
}

// readNames reads the one list that Go writes.
func readNames(section []byte) (names functionNames) {
	r := reader{section}
	r.take(1)  // the list's id
	r.number() // and its size
	for i := range r.number() {
		names.imports = r.number() - i
		names.bodies = append(names.bodies, string(r.take(r.number())))
	}
	return names
}

// hot matches the packages whose loops run once for each byte or value of an archive.
var hot = regexp.MustCompile(`(compress_flate|json_jsontext|internal_jsonwire|core_document|core_scan)\.`)

func rewriteCode(section []byte, names functionNames) []byte {
	r := reader{section}
	out := appendNumber(nil, r.number())
	for _, name := range names.bodies {
		body := reader{r.take(r.number())}
		locals, code := body.locals(), trapFaults(body.instructions(), names)
		if isCurve(name) {
			code = []instruction{trap, end}
		} else if f, ok := parseFunction(code, name, names); ok {
			code = f.emit(hot.MatchString(name))
		}
		out = appendSized(out, appendCode(locals, shorten(code)))
	}
	if len(r.rest) > 0 {
		panic("tighten: the module lacks its functions' names; link it without -s")
	}
	return out
}
