// Command directjumps makes a WebAssembly module from the Go compiler faster,
// in place, without changing what it computes.
//
// Go must be able to resume a function in its middle, so it cuts each into
// segments, puts them in one loop, and compiles every branch as "set the
// program counter, go to the top, look the segment up in a table". Each if and
// each turn of a loop then costs an indirect jump, and the browser's optimiser
// sees no loops at all. This tool sends each branch straight to its segment and
// keeps the table for resuming. It changes nothing but branches, and leaves
// any function that is not in exactly that form as it is.
//
// Usage: directjumps MODULE
package main

import (
	"encoding/binary"
	"fmt"
	"os"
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
	const headerSize, codeSection = 8, 10
	r := reader{module[headerSize:]}
	out := append([]byte(nil), module[:headerSize]...)
	for len(r.rest) > 0 {
		id := r.take(1)[0]
		section := r.take(r.number())
		if id == codeSection {
			section = rewriteCode(section)
		}
		out = appendSized(append(out, id), section)
	}
	return out
}

func rewriteCode(section []byte) []byte {
	r := reader{section}
	count := r.number()
	out := appendNumber(nil, count)
	for range count {
		body := r.take(r.number())
		if f, ok := parseFunction(body); ok {
			body = f.emit()
		}
		out = appendSized(out, body)
	}
	return out
}

func appendNumber(out []byte, n int) []byte { return binary.AppendUvarint(out, uint64(n)) }

func appendSized(out, content []byte) []byte {
	return append(appendNumber(out, len(content)), content...)
}
