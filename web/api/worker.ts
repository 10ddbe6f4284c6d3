// Relays calls to the Go program. The build makes this a string within unbale.js.
import { expose, transfer, wrap, type Endpoint } from "comlink";
import { isNode, nodeEndpoint } from "./node.ts";
import { readParts, transferable, type Part, type ReadFailure } from "./parts.ts";
import { Program } from "./program.ts";
import type { Answer, Reply, WorkerApi, WorkerEvents } from "./protocol.ts";

let program: Program;

async function start(module: WebAssembly.Module, eventPort: MessagePort): Promise<void> {
  const events = wrap<WorkerEvents>(eventPort);
  program = new Program(module, {
    progress: (progress) => void events.progress(progress),
    exited: (outOfMemory) => void events.exited(outOfMemory),
  });
  await program.start();
}

async function call(method: string, request: string, parts: Part[]): Promise<Answer | ReadFailure> {
  const buffers = await readParts(parts);
  if (typeof buffers === "string") return buffers;
  const [text, data] = await new Promise<[string, Blob?]>((resolve) => {
    program.exports.call(method, request, buffers, (...answer) => {
      resolve(answer);
    });
  });
  const reply = JSON.parse(text) as Reply;
  if (reply.spent) await program.restart();
  return transfer({ ...reply, data, parts, memory: program.memorySize }, transferable(parts));
}

function cancel(): void {
  program.exports.cancel();
}

const parentPort = isNode ? process.getBuiltinModule("node:worker_threads").parentPort : null;
expose({ start, call, cancel } satisfies WorkerApi, parentPort ? nodeEndpoint(parentPort) : (globalThis as unknown as Endpoint));
