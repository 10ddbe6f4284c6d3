//go:build js && wasm

package main

import (
	"runtime"

	"github.com/unbale/unbale/core/progress"
)

// A module's memory never shrinks, so its highest use is what it costs. Most of
// the heap is bytes, which the collector need not read, so it can run often.
const garbagePercent = 25

// allocating are the stages that begin with a buffer about the size of the archive.
var allocating = []progress.Stage{progress.Writing, progress.Packing, progress.Encrypting}

// makeRoom frees what earlier stages left. By itself Go would collect only after
// growing the memory for the next large buffer.
func makeRoom() {
	const worthwhile = 96 << 20
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); stats.HeapAlloc > worthwhile {
		runtime.GC()
	}
}
