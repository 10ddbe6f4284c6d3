package main

import (
	"bytes"
	"slices"
)

// To find a function, the runtime searches its list from where a table says: one
// bucket for every 4,096 program counters (runtime.findfunc). WebAssembly gives
// each function 65,536 counters, and only its first bucket is read. Yet the
// others are half of the module's data. From a cleared bucket the search only takes longer.

const bucketSize, bucketsPerFunction = 20, 16

func bucketsOf(function int) []byte {
	bucket := make([]byte, bucketSize)
	order.PutUint32(bucket, uint32(function))
	return bytes.Repeat(bucket, bucketsPerFunction)
}

func clearUnusedBuckets(memory []byte) {
	at := bytes.Index(memory, slices.Concat(bucketsOf(1), bucketsOf(2), bucketsOf(3)))
	for function := 1; at >= 0 && bytes.HasPrefix(memory[at:], bucketsOf(function)); function++ {
		clear(memory[at+bucketSize : at+bucketSize*bucketsPerFunction])
		at += bucketSize * bucketsPerFunction
	}
}
