//go:build js && wasm

// Command wasm exposes core to a JavaScript worker. It only carries values
// across: every decision is core's.
package main

import "syscall/js"

// The worker puts its side of the bridge under this global name before it
// starts the module. See web/api/program.ts.
const hostName = "unbaleHost"

func main() {
	host := js.Global().Get(hostName)
	host.Call("ready", newBridge(host).exports())
	select {}
}
