//go:build js && wasm

package main

import (
	"bufio"
	"syscall/js"
)

// blob joins the parts outside the module. It is undefined if they hold nothing.
func (b *bridge) blob(parts ...[]byte) js.Value {
	const batch = 4 << 20 // each Blob costs a call to the browser's process
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	if size == 0 {
		return js.Undefined()
	}
	sink := &blobs{bridge: b}
	if len(parts) == 1 {
		_, _ = sink.Write(parts[0])
	} else {
		batches := bufio.NewWriterSize(sink, min(size, batch))
		for _, part := range parts {
			_, _ = batches.Write(part)
		}
		_ = batches.Flush()
	}
	return js.Global().Get("Blob").New(sink.made)
}

// blobs makes a Blob of each write, and never fails.
type blobs struct {
	*bridge
	made []any
}

func (b *blobs) Write(data []byte) (int, error) {
	b.made = append(b.made, b.lend(b.host.Get("blob"), data))
	return len(data), nil
}
