package main

import "slices"

// Go keeps the program counter in a function's first local.
const counter = 0

// A function is a body in the form that Go gives it:
//
//	prologue
//	loop
//	  block … block (br_table on the counter) end
//	  segment 0  end  segment 1  end … last segment
//	end
//	epilogue
type function struct {
	prologue, epilogue []byte
	// table maps each value of the counter to its segment. It never decreases.
	table    []int
	segments []segment
}

type segment struct {
	steps []step
	calls bool
}

// A step is an instruction, with its meaning if it branches out of its segment.
type step struct {
	instruction
	// depth is how many of the segment's own blocks are open around it.
	depth int
	// A jump goes to the segment target; an exit, to the target-th label around the loop.
	jumps, exits bool
	target       int
	// setsCounter is the two instructions before a jump, which are no steps of their own.
	setsCounter []byte
}

func parseFunction(body []byte) (f function, ok bool) {
	r := reader{body}
	for range r.number() { // groups of locals
		r.number()
		r.take(1)
	}
	var in instruction
	for in.op != opLoop {
		if len(r.rest) == 0 {
			return f, false
		}
		f.prologue, in = body[:len(body)-len(r.rest)], r.instruction()
	}
	blocks := 0
	for in = r.instruction(); in.is(opBlock, noResult); in = r.instruction() {
		blocks++
	}
	if blocks == 0 || !in.is(opLocalGet, counter) {
		return f, false
	}
	in = r.instruction()
	if f.table = in.operands; in.op != opBrTable || !slices.IsSorted(f.table) || slices.Max(f.table) >= blocks || r.instruction().op != opEnd {
		return f, false
	}
	for toLoop := blocks - 1; toLoop >= 0; toLoop-- {
		s, ok := f.parseSegment(&r, toLoop)
		if !ok {
			return f, false
		}
		f.segments = append(f.segments, s)
	}
	f.epilogue = r.rest
	return f, true
}

// parseSegment reads through the end that closes a segment. toLoop is how many
// blocks stand between the segment and the loop.
func (f *function) parseSegment(r *reader, toLoop int) (s segment, ok bool) {
	for depth := 0; ; {
		next := step{instruction: r.instruction(), depth: depth}
		switch {
		case next.opens():
			depth++
		case next.op == opEnd && depth == 0:
			return s, usesCounterAsExpected(s.steps)
		case next.op == opEnd:
			depth--
		case next.op == opCall || next.op == opCallIndirect:
			s.calls = true
		case next.op == opBrTable:
			return s, false
		case (next.op == opBr || next.op == opBrIf) && next.operands[0] >= depth:
			if !f.interpret(&next, next.operands[0]-depth-toLoop, s.steps) {
				return s, false
			}
			if next.jumps {
				s.steps = s.steps[:len(s.steps)-2]
			}
		}
		s.steps = append(s.steps, next)
	}
}

// usesCounterAsExpected allows the counter one use beside jumps: holding the
// target of an indirect call for a moment.
func usesCounterAsExpected(steps []step) bool {
	for i := 0; i < len(steps); i++ {
		switch rest := steps[i+1:]; {
		case steps[i].is(opLocalGet, counter):
			return false
		case !steps[i].is(opLocalSet, counter):
		case len(rest) > 2 && rest[0].op == opI32Const && rest[1].is(opLocalGet, counter) && rest[2].op == opCallIndirect:
			i += 2
		default:
			return false
		}
	}
	return true
}

// interpret works out where a branch goes that reaches so far beyond the loop.
func (f *function) interpret(branch *step, beyond int, before []step) bool {
	if beyond > 0 {
		branch.exits, branch.target = true, beyond-1
		return true
	}
	n := len(before)
	if beyond < 0 || branch.op != opBr || n < 2 || before[n-2].op != opI32Const || !before[n-1].is(opLocalSet, counter) {
		return false
	}
	branch.jumps, branch.target = true, f.table[min(before[n-2].operands[0], len(f.table)-1)]
	branch.setsCounter = slices.Concat(before[n-2].encoded, before[n-1].encoded)
	return true
}

// resumable reports whether the runtime can enter the function at a segment. It
// only ever returns to a call: after it, or before it to run deferred calls.
func (f *function) resumable(at int) bool {
	return at == 0 || f.segments[at].calls || f.segments[at-1].calls
}
