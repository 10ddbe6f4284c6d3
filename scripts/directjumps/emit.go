package main

import "slices"

// The segments keep their order. Each backward jump spans some of them, and
// that span becomes a loop of its own. A forward jump leaves a block that ends
// where its target begins. WebAssembly lets nothing jump into a loop's middle,
// so such a jump, or a resumption, goes to the loop's top, where a test of the
// counter sends it on. Only those set the counter, and a backward jump clears it,
// so it never names a segment beyond the one that is running, and that test
// passes nothing else.

type emitter struct {
	*function
	out []byte
	// resumes is set while writing the body that a resumption enters.
	resumes bool
	// loopEnd is, for the first segment of each loop, its last; otherwise -1.
	loopEnd []int
	// firstSource and lastSource bound the segments that jump to each one.
	firstSource, lastSource []int
	labels                  []label
}

// A label is an open block or loop. Branching to it arrives at first, on the
// way to any segment up to last.
type label struct{ first, last int }

var nowhere = label{-1, -1}

// emit writes the function anew. A hot one gets its body twice: a call from the
// start takes the first, whose loops have no way in for a resumption, and so keep
// their values in registers.
func (f *function) emit(isHot bool) []byte {
	count := len(f.segments)
	e := &emitter{
		function: f, out: slices.Clone(f.prologue),
		loopEnd: slices.Repeat([]int{-1}, count), firstSource: slices.Repeat([]int{count}, count), lastSource: slices.Repeat([]int{-1}, count),
	}
	for from, s := range f.segments {
		for _, step := range s.steps {
			if to := step.target; step.jumps {
				e.firstSource[to], e.lastSource[to] = min(e.firstSource[to], from), max(e.lastSource[to], from)
				if to <= from {
					e.loopEnd[to] = from
				}
			}
		}
	}
	// Loops must nest, so one that overlaps a later one grows to hold it.
	for first := count - 1; first >= 0; first-- {
		for inner := first + 1; inner <= e.loopEnd[first]; inner++ {
			e.loopEnd[first] = max(e.loopEnd[first], e.loopEnd[inner])
		}
	}
	if isHot && slices.Max(e.loopEnd) >= 0 {
		e.out = append(e.out, opLocalGet, counter, opI32Eqz)
		e.open(opIf, nowhere)
		e.sequence(0, count-1, false)
		e.out = append(e.out, opUnreachable)
		e.close()
	}
	e.resumes = true
	e.sequence(0, count-1, false)
	return append(e.out, f.epilogue...)
}

func (e *emitter) open(op byte, l label) {
	e.out, e.labels = append(e.out, op, noResult), append(e.labels, l)
}

func (e *emitter) close() { e.out, e.labels = append(e.out, opEnd), e.labels[:len(e.labels)-1] }

// depthTo returns the innermost label that leads to a segment.
func (e *emitter) depthTo(target int) int {
	for i, l := range slices.Backward(e.labels) {
		if l.first <= target && target <= l.last {
			return len(e.labels) - 1 - i
		}
	}
	panic("directjumps: no label leads to a segment")
}

// sequence writes the segments from first to last, which are a loop's body or
// the whole function.
func (e *emitter) sequence(first, last int, inLoop bool) {
	var units []label
	for at := first; at <= last; {
		unit := label{at, max(at, e.loopEnd[at])}
		if at == first && inLoop {
			unit.last = at
		}
		units, at = append(units, unit), unit.last+1
	}
	for _, unit := range slices.Backward(units[1:]) {
		e.open(opBlock, unit)
	}
	e.dispatch(units[0], last)
	for i, unit := range units {
		if i > 0 {
			e.close()
		}
		if e.loopEnd[unit.first] < 0 || i == 0 && inLoop {
			e.segment(unit.first)
			continue
		}
		e.open(opLoop, label{unit.first, unit.first})
		e.sequence(unit.first, unit.last, true)
		e.close()
	}
}

// dispatch sends on whatever arrives at head on its way to a later segment, up to last.
func (e *emitter) dispatch(head label, last int) {
	isEntry := func(at int) bool {
		return at > head.last && at <= last && (e.resumes && e.resumable(at) || e.firstSource[at] < head.first || e.lastSource[at] > last)
	}
	from := slices.IndexFunc(e.table, isEntry)
	if from < 0 {
		return
	}
	to := len(e.table) - 1
	for !isEntry(e.table[to]) {
		to--
	}
	e.out = append(appendConstant(append(e.out, opLocalGet, counter), from-1), opI32GtU)
	e.open(opIf, nowhere)
	e.open(opBlock, nowhere) // where a counter that cannot occur leads
	e.out = append(appendConstant(append(e.out, opLocalGet, counter), from), opI32Sub, opBrTable)
	e.out = appendNumber(e.out, to-from+1)
	for _, target := range e.table[from : to+1] {
		depth := 0
		if isEntry(target) {
			depth = e.depthTo(target)
		}
		e.out = appendNumber(e.out, depth)
	}
	e.out = appendNumber(e.out, 0)
	e.close()
	e.out = append(e.out, opUnreachable)
	e.close()
}

var clearCounter = []byte{opI32Const, 0, opLocalSet, counter}

func (e *emitter) segment(at int) {
	for steps := e.segments[at].steps; len(steps) > 0; steps = steps[1:] {
		switch step := steps[0]; {
		case step.op == opIf && steps[1].jumps && steps[2].op == opEnd && e.counterFor(steps[1], at) == nil:
			e.out = appendNumber(append(e.out, opBrIf), step.depth+e.depthTo(steps[1].target))
			steps = steps[2:]
		case step.jumps:
			e.out = appendNumber(append(append(e.out, e.counterFor(step, at)...), opBr), step.depth+e.depthTo(step.target))
		case step.exits:
			e.out = appendNumber(append(e.out, step.op), step.depth+len(e.labels)+step.target)
		case step.op == opCallIndirect: // it borrowed the counter
			e.out = append(append(e.out, step.encoded...), clearCounter...)
		default:
			e.out = append(e.out, step.encoded...)
		}
	}
}

// counterFor returns what a jump out of a segment must first do to the counter.
func (e *emitter) counterFor(jump step, from int) []byte {
	switch arrival := e.labels[len(e.labels)-1-e.depthTo(jump.target)]; {
	case arrival.first != jump.target:
		return jump.setsCounter
	case jump.target <= from:
		return clearCounter
	}
	return nil
}

// appendConstant writes i32.const n, for an n that is not negative.
func appendConstant(out []byte, n int) []byte {
	out = append(out, opI32Const)
	for ; n >= 0x40; n >>= 7 {
		out = append(out, byte(n)|0x80)
	}
	return append(out, byte(n))
}
