//go:build js && wasm

package main

import (
	"runtime"
	"runtime/debug"

	"github.com/unbale/unbale/core/progress"
)

// keepHeapTight lets a large heap hold little garbage, and reports whether it is
// large. A module's memory never shrinks, so its highest use is what it costs.
func keepHeapTight() (isLarge bool) {
	// With Go's own 100%, a file of the usual size often meets a collection, which costs it about 13 ms.
	const large, usualGarbage, littleGarbage = 64 << 20, 200, 10
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); stats.HeapAlloc < large {
		debug.SetGCPercent(usualGarbage)
		return false
	}
	debug.SetGCPercent(littleGarbage)
	return true
}

// prepareMemory collects before the stages that begin with a buffer about the size
// of the archive. By itself Go would do so only after growing the memory for it.
func prepareMemory(stage progress.Stage) {
	if keepHeapTight() && (stage == progress.Writing || stage == progress.Packing) {
		runtime.GC()
	}
}

// reclaim readies the memory of closed bundles for the next one, and reports
// false if only a restart can. Go's heap does not move, so the few objects that
// outlive a large file split its gap, and the next one would grow the memory again.
func reclaim(inUse bool) bool {
	const worthRestart = 96 << 20 // below this, the growth is small and a restart's first calls would show
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); !inUse && stats.Sys >= worthRestart {
		return false
	}
	runtime.GC()
	return true
}
