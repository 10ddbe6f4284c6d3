package main

import "bytes"

// loadData returns the module's memory as it is at the start.
func loadData(section []byte) (memory []byte) {
	r := reader{section}
	for range r.number() {
		mode, start, after := r.number(), r.instruction(), r.instruction()
		if mode != 0 || start.op != opI32Const || after.op != opEnd {
			panic("tighten: a data segment is not as Go writes them")
		}
		offset, content := start.operands[0], r.take(r.number())
		memory = append(memory, make([]byte, max(0, offset+len(content)-len(memory)))...)
		copy(memory[offset:], content)
	}
	return memory
}

// storeData leaves out only the long runs of zeros. Go leaves out every short
// one, which makes 100,000 segments: their offsets compress far worse than the
// zeros do, and each is a step in starting the module.
func storeData(memory []byte) []byte {
	gap := make([]byte, 1<<8)
	var segments []byte
	count := 0
	for rest := bytes.TrimLeft(memory, "\x00"); len(rest) > 0; count++ {
		content, after, _ := bytes.Cut(rest, gap)
		segments = appendSized(appendCode(append(segments, 0), []instruction{constant(len(memory) - len(rest)), end}), content)
		rest = bytes.TrimLeft(after, "\x00")
	}
	return append(appendNumber(nil, count), segments...)
}
