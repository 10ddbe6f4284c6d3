// Loading the module and starting a thread, in a browser or in Node.
import type { Endpoint } from "comlink";
import workerSource from "unbale:worker";
import { refusal } from "./errors.ts";
import { isNode, nodeEndpoint } from "./node.ts";
import type { CreateOptions } from "./types.ts";

export interface Thread {
  endpoint: Endpoint;
  /** Whether the thread keeps a Node process alive. An idle one should not. */
  hold(busy: boolean): void;
  terminate(): void;
}

export function startThread(onFailure: (cause: string) => void): Thread {
  return isNode ? startNodeThread(onFailure) : startBrowserThread(onFailure);
}

function startNodeThread(onFailure: (cause: string) => void): Thread {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const worker = new Worker(workerSource, { eval: true, execArgv: [], env: {} });
  worker.on("error", (error) => {
    onFailure(String(error));
  });
  worker.on("exit", () => {
    onFailure("exit");
  });
  return {
    endpoint: nodeEndpoint(worker),
    hold(busy) {
      worker[busy ? "ref" : "unref"]();
    },
    terminate: () => void worker.terminate(),
  };
}

let workerUrl: string | undefined;

// Only a classic worker from a blob URL works on file://, from a CDN, and under the page's own policy.
function startBrowserThread(onFailure: (cause: string) => void): Thread {
  workerUrl ??= URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
  const worker = new Worker(workerUrl);
  worker.onerror = (event) => {
    event.preventDefault();
    onFailure(event.message);
  };
  return {
    endpoint: worker,
    hold: () => undefined,
    terminate() {
      worker.terminate();
    },
  };
}

export async function loadModule(wasm: CreateOptions["wasm"] = new URL("unbale.wasm", import.meta.url)): Promise<WebAssembly.Module> {
  try {
    if (wasm instanceof WebAssembly.Module) return wasm;
    if (wasm instanceof Uint8Array) return await WebAssembly.compile(wasm as Uint8Array<ArrayBuffer>);
    if (isNode && (typeof wasm === "string" || wasm instanceof URL) && !/^https?:/.test(String(wasm))) {
      const file = String(wasm).startsWith("file:") ? new URL(wasm) : wasm; // Node takes any string for a path
      return await WebAssembly.compile(await process.getBuiltinModule("node:fs/promises").readFile(file));
    }
    const response = await fetch(wasm);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    // Streaming insists on this type, which not every static host sends.
    return response.headers.get("content-type") === "application/wasm"
      ? await WebAssembly.compileStreaming(response)
      : await WebAssembly.compile(await response.arrayBuffer());
  } catch (cause) {
    throw refusal("module_unavailable", `Unbale's WebAssembly module could not be loaded: ${(cause as Error).message}`);
  }
}
