// Runs the Go module and relays calls to it. The build makes this a string within unbale.js.
import "go:wasm_exec";
import { expose, type Endpoint } from "comlink";
import { isNode, nodeEndpoint } from "./node.ts";
import type { Answer, Reply, WorkerApi, WorkerEvents } from "./protocol.ts";
import type { Progress } from "./types.ts";

interface GoExports {
  call(method: string, request: string, buffers: Uint8Array[], done: (reply: string, data?: Uint8Array<ArrayBuffer>) => void): void;
  cancel(): void;
}

let exports: GoExports;
let memory: WebAssembly.Memory;

/** Lets queued messages in. A timer would do, but browsers stretch it to 4 ms and more. */
function pause(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** Keeps Go's dying words out of the console, and notes whether they were about memory. */
function watchOutput(): () => boolean {
  let outOfMemory = false;
  fs.writeSync = (_descriptor, bytes) => {
    outOfMemory ||= /out of memory|cannot allocate/.test(new TextDecoder().decode(bytes));
    return bytes.length;
  };
  return () => outOfMemory;
}

async function start(module: WebAssembly.Module, events: WorkerEvents): Promise<void> {
  const go = new Go();
  const ranOutOfMemory = watchOutput();
  go.exit = () => {
    events.exited(ranOutOfMemory());
  };
  const instance = await WebAssembly.instantiate(module, go.importObject);
  memory = instance.exports.mem as WebAssembly.Memory;
  exports = await new Promise((ready, failed) => {
    const progress = (stage: Progress["stage"], done: number, total: number) => {
      events.progress({ stage, done, total });
    };
    Object.assign(globalThis, { unbaleHost: { ready, pause, progress } });
    go.run(instance).catch(failed);
  });
}

async function call(method: string, request: string, buffers: Uint8Array[]): Promise<Answer> {
  const [reply, data] = await new Promise<[string, Uint8Array<ArrayBuffer>?]>((resolve) => {
    exports.call(method, request, buffers, (...answer) => {
      resolve(answer);
    });
  });
  return { ...(JSON.parse(reply) as Reply), data: data && new Blob([data]), memory: memory.buffer.byteLength };
}

function cancel(): void {
  exports.cancel();
}

const parentPort = isNode ? process.getBuiltinModule("node:worker_threads").parentPort : null;
expose({ start, call, cancel } satisfies WorkerApi, parentPort ? nodeEndpoint(parentPort) : (globalThis as unknown as Endpoint));
