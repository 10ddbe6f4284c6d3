package main

import (
	"encoding/binary"
	"fmt"
)

// The opcodes that matter here.
const (
	opUnreachable  = 0x00
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opCall         = 0x10
	opCallIndirect = 0x11
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opI32Const     = 0x41
	opI32Eqz       = 0x45
	opI32GtU       = 0x4b
	opI32Sub       = 0x6b
	noResult       = 0x40
)

type reader struct{ rest []byte }

func (r *reader) take(n int) (taken []byte) {
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

// number reads a LEB128. A signed one is right only if it is not negative.
func (r *reader) number() int {
	n, size := binary.Uvarint(r.rest)
	r.take(max(size, -size))
	return int(n)
}

type instruction struct {
	op byte
	// operands are the immediates, but for floats.
	operands []int
	encoded  []byte
}

func (i instruction) is(op byte, operand int) bool { return i.op == op && i.operands[0] == operand }

func (i instruction) opens() bool { return i.op == opBlock || i.op == opLoop || i.op == opIf }

// instruction reads any that Go emits, and panics on others rather than guess.
func (r *reader) instruction() instruction {
	start := r.rest
	in := instruction{op: r.take(1)[0]}
	numbers := 0
	switch op := in.op; {
	case op == opBrTable:
		numbers = r.number() + 1
	case op == opCallIndirect, op >= 0x28 && op <= 0x3e: // loads and stores
		numbers = 2
	case in.opens(), op == opBr, op == opBrIf, op == opCall, op >= opLocalGet && op <= 0x24, op >= 0x3f && op <= 0x42:
		numbers = 1
	case op == 0x43:
		r.take(4)
	case op == 0x44:
		r.take(8)
	case op == 0xfc: // saturating conversions have no operand, memory.copy two and memory.fill one
		numbers = [12]int{10: 2, 11: 1}[r.number()]
	case op <= 0x01, op == 0x05, op == opEnd, op == 0x0f, op == 0x1a, op == 0x1b, op >= 0x45 && op <= 0xc4:
	default:
		panic(fmt.Sprintf("directjumps: unknown opcode %#x", op))
	}
	for range numbers {
		in.operands = append(in.operands, r.number())
	}
	in.encoded = start[:len(start)-len(r.rest)]
	return in
}
