// Command directjumps makes a WebAssembly module from the Go compiler faster,
// in place, without changing what it computes.
//
// Go must be able to resume a function in its middle, so it cuts each into
// segments, puts them in one loop, and compiles every branch as "set the
// program counter, go to the top, look the segment up in a table". Each if and
// each turn of a loop then costs an indirect jump, and the browser's optimiser
// sees no loops at all. This tool sends each branch straight to its segment and
// keeps the table for resuming. Of the code it changes only branches, and it
// leaves any function that is not in exactly that form as it is. It picks the
// hot functions by their names, and then drops the names, as -ldflags=-s would.
// The data keeps its content, in fewer segments.
//
// Usage: directjumps MODULE
package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"regexp"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: directjumps MODULE")
		os.Exit(2)
	}
	module, err := os.ReadFile(os.Args[1]) //nolint:gosec // the build names the file
	if err == nil {
		err = os.WriteFile(os.Args[1], rewriteModule(module), 0o600) //nolint:gosec // as above
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "directjumps:", err)
		os.Exit(1)
	}
}

func rewriteModule(module []byte) []byte {
	const headerSize, customSection, codeSection, dataSection = 8, 0, 10, 11
	var ids []byte
	var sections [][]byte
	var names []string
	for r := (reader{module[headerSize:]}); len(r.rest) > 0; {
		id, section := r.take(1)[0], r.take(r.number())
		if content, isNames := bytes.CutPrefix(section, []byte("\x04name")); isNames && id == customSection {
			names = functionNames(content)
		} else {
			ids, sections = append(ids, id), append(sections, section)
		}
	}
	out := bytes.Clone(module[:headerSize])
	for i, section := range sections {
		switch ids[i] {
		case codeSection:
			section = rewriteCode(section, names)
		case dataSection:
			section = joinData(section)
		}
		out = appendSized(append(out, ids[i]), section)
	}
	return out
}

// functionNames reads the one list that Go writes, which names each body in order.
func functionNames(section []byte) []string {
	r := reader{section}
	r.take(1)  // the list's id
	r.number() // and its size
	names := make([]string, r.number())
	for i := range names {
		r.number()
		names[i] = string(r.take(r.number()))
	}
	return names
}

// hot matches the packages whose loops run once for each byte or value of an archive.
var hot = regexp.MustCompile(`(compress_flate|json_jsontext|internal_jsonwire|core_document|core_scan)\.`)

func rewriteCode(section []byte, names []string) []byte {
	r := reader{section}
	count := r.number()
	out := appendNumber(nil, count)
	for i := range count {
		body := r.take(r.number())
		if f, ok := parseFunction(body); ok {
			body = f.emit(i < len(names) && hot.MatchString(names[i]))
		}
		out = appendSized(out, body)
	}
	return out
}

func appendNumber(out []byte, n int) []byte { return binary.AppendUvarint(out, uint64(n)) }

func appendSized(out, content []byte) []byte {
	return append(appendNumber(out, len(content)), content...)
}
