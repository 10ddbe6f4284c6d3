// What the build provides (see scripts/build/bundle.ts).

/** The Go toolchain's wasm_exec.js, which defines the two globals below. */
declare module "go:wasm_exec";

declare class Go {
  importObject: { gojs: Partial<Record<string, (stack: number) => unknown>> };
  exit: (code: number) => void;
  exited: boolean;
  /** Every timer and callback enters the module through this. */
  _resume(): void;
  _scheduledTimeouts: Map<number, ReturnType<typeof setTimeout>>;
  run(instance: WebAssembly.Instance): Promise<void>;
}

declare const fs: { writeSync(descriptor: number, bytes: Uint8Array): number };

/** worker.ts, bundled. */
declare module "unbale:worker" {
  const source: string;
  export default source;
}

/** Comlink ships this file without a declaration that resolves. */
declare module "comlink/dist/esm/node-adapter.mjs" {
  export default function nodeEndpoint(port: object): import("comlink").Endpoint;
}
