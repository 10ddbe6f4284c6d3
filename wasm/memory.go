//go:build js && wasm

package main

import (
	"runtime"
	"runtime/debug"

	"github.com/unbale/unbale/core/progress"
)

// prepareMemory keeps a large heap tight as a stage begins. A module's memory
// never shrinks, so its highest use is what it costs.
func prepareMemory(stage progress.Stage) {
	const large, usualGarbage, littleGarbage = 96 << 20, 100, 25
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); stats.HeapAlloc < large {
		debug.SetGCPercent(usualGarbage)
		return
	}
	debug.SetGCPercent(littleGarbage)
	// These begin with a buffer about the size of the archive. By itself Go would
	// collect only after growing the memory for it.
	if stage == progress.Writing || stage == progress.Packing || stage == progress.Encrypting {
		runtime.GC()
	}
}
