// What every bundle of ours shares.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { build, type BuildOptions, type Plugin } from "esbuild";

const common = { bundle: true, minify: true, target: "es2022", legalComments: "none", logLevel: "warning" } satisfies BuildOptions;

/** Resolves a made-up module name to a text that the build computes. */
export function textModule(name: string, text: () => string | Promise<string>): Plugin {
  return {
    name,
    setup(hooks) {
      hooks.onResolve({ filter: new RegExp(`^${name}$`) }, () => ({ path: name, namespace: name }));
      hooks.onLoad({ filter: /./, namespace: name }, async () => ({ contents: await text(), loader: "text" }));
    },
  };
}

/** Bundles one entry point and returns the result. */
export async function bundleToText(entry: string, options: BuildOptions = {}): Promise<string> {
  const { outputFiles } = await build({ ...common, format: "esm", entryPoints: [entry], ...options, write: false });
  return outputFiles.map((file) => file.text).join("");
}

export async function bundleToFiles(options: BuildOptions): Promise<void> {
  await build({ ...common, format: "esm", ...options });
}

// wasm_exec.js must come from the toolchain that compiled the module.
const wasmExec = join(execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim(), "lib/wasm/wasm_exec.js");

export const workerModule = textModule("unbale:worker", () =>
  bundleToText("web/api/worker.ts", { format: "iife", alias: { "go:wasm_exec": wasmExec } }));

/** Loads the API from the unbale.js beside the bundle, instead of holding a copy of it. */
export const apiBeside: Plugin = {
  name: "api-beside",
  setup(hooks) {
    hooks.onResolve({ filter: /\/api\/index\.ts$/ }, () => ({ path: "./unbale.js", external: true }));
  },
};
