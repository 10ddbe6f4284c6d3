package main

// joinData rewrites the data section in fewer segments. Go leaves out every
// short run of zeros, which makes 100,000 of them: their offsets compress far
// worse than the zeros do, and each is a step in starting the module.
func joinData(section []byte) []byte {
	const longestGap = 1 << 10
	type piece struct {
		offset int
		bytes  []byte
	}
	var pieces []piece
	r := reader{section}
	for range r.number() {
		memory, start, end := r.number(), r.instruction(), r.instruction()
		if memory != 0 || start.op != opI32Const || end.op != opEnd {
			return section
		}
		next := piece{offset: start.operands[0], bytes: r.take(r.number())}
		if len(pieces) > 0 {
			last := &pieces[len(pieces)-1]
			if gap := next.offset - last.offset - len(last.bytes); gap >= 0 && gap <= longestGap {
				last.bytes = append(append(last.bytes, make([]byte, gap)...), next.bytes...)
				continue
			}
		}
		pieces = append(pieces, piece{next.offset, append([]byte(nil), next.bytes...)})
	}
	out := appendNumber(nil, len(pieces))
	for _, p := range pieces {
		out = appendSized(append(appendConstant(append(out, 0), p.offset), opEnd), p.bytes)
	}
	return out
}
