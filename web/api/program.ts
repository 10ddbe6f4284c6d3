// Runs the Go program within the worker. wasm/bridge.go is the other side.
import "go:wasm_exec";
import type { WorkerEvents } from "./protocol.ts";
import type { Progress } from "./types.ts";

interface GoExports {
  call(method: string, request: string, buffers: Uint8Array[], done: (reply: string, data?: Blob) => void): void;
  cancel(): void;
}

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

const bytesOf = (instance: WebAssembly.Instance) => new Uint8Array((instance.exports.mem as WebAssembly.Memory).buffer);

export class Program {
  exports!: GoExports;

  readonly #module: WebAssembly.Module;
  readonly #events: WorkerEvents;
  readonly #ranOutOfMemory = watchOutput();
  #go = new Go();
  #instance!: WebAssembly.Instance;

  constructor(module: WebAssembly.Module, events: WorkerEvents) {
    this.#module = module;
    this.#events = events;
  }

  get memorySize(): number {
    return bytesOf(this.#instance).length;
  }

  async start(): Promise<void> {
    this.#instance = await this.#instantiate();
    await this.#run();
  }

  /**
   * Starts Go anew in the memory that it has, made exactly as it was at first. A new
   * instance would bring new memory, for every page of which the system charges again.
   */
  async restart(): Promise<void> {
    // A hash or a key that nobody waits for any more must not call into the next run.
    this.#go._resume = () => undefined;
    this.#go._scheduledTimeouts.forEach(clearTimeout);
    const untouched = bytesOf(await this.#instantiate());
    bytesOf(this.#instance).fill(0, untouched.length).set(untouched);
    this.#go = new Go();
    await this.#run();
  }

  /** An instance keeps its imports for life, so they lead to whichever run is current. */
  #instantiate(): Promise<WebAssembly.Instance> {
    const relay = (name: string) => (stack: number) => this.#go.importObject.gojs[name]?.(stack);
    const gojs = Object.fromEntries(Object.keys(this.#go.importObject.gojs).map((name) => [name, relay(name)]));
    return WebAssembly.instantiate(this.#module, { gojs });
  }

  async #run(): Promise<void> {
    const go = this.#go;
    go.exit = () => {
      this.#events.exited(this.#ranOutOfMemory());
    };
    // A failed bounds or nil check traps (see scripts/tighten). Nothing may run in the module after that.
    const resume = go._resume.bind(go);
    go._resume = () => {
      try {
        resume();
      } catch {
        go.exited = true;
        go.exit(1);
      }
    };
    const host = {
      pause,
      progress: (stage: Progress["stage"], done: number, total: number) => {
        this.#events.progress({ stage, done, total });
      },
      lend: (use: (view: Uint8Array) => unknown, address: number, length: number) => use(bytesOf(this.#instance).subarray(address, address + length)),
      blob: (bytes: Uint8Array<ArrayBuffer>) => new Blob([bytes]),
    };
    this.exports = await new Promise((ready, failed) => {
      Object.assign(globalThis, { unbaleHost: { ...host, ready } });
      go.run(this.#instance).catch(failed);
    });
  }
}
