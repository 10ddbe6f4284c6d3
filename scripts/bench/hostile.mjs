// Holds hostile files to twice the time and memory of honest ones at the limit, under a cap on the module's memory.
// Exits with 1 if any takes more. See README.md.
import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { createUnbale } from "../../dist/lib/unbale.js";
import { filesFor } from "./hostile-files.mjs";
import { PASSWORD } from "./inputs.mjs";
import { watchMemory } from "./measure.mjs";

const { values: options } = parseArgs({ options: {
  scale: { type: "string", default: "1" }, shares: { type: "string", default: "0.99,0.24,0.06" }, only: { type: "string", default: "" },
  part: { type: "string", default: "1/1" },
} });
const DEFAULTS = { packedBytes: 544 << 20, unpackedBytes: 512 << 20, entries: 100_000, records: 2e6, values: 50e6 };
const limits = Object.fromEntries(Object.entries(DEFAULTS).map(([name, limit]) => [name, Math.floor(limit / options.scale)]));
const ALLOWED = 2;
const PLAIN_REFUSAL_MS = 2000;
const WASM_PAGE = 65536;

const exporting = (format) => (bundle, signal) => bundle.export({ format, agent: 0, password: format === "eliza" ? PASSWORD : undefined, signal });
const JOBS = {
  validate: (bundle, signal) => bundle.validate({ signal }),
  scan: (bundle, signal) => bundle.scan({ signal }),
  async browse(bundle, signal) {
    await bundle.overview({ signal });
    for (const kind of ["instructions", "memories", "timeline", "people", "skills", "tools"]) await bundle.list(kind, { maxText: 1000, signal });
  },
  ...Object.fromEntries(["eliza", "character", "letta", "aistack", "agentfy", "openclaw"].map((format) => [format, exporting(format)])),
};
const memory = watchMemory();

/** Each job's time counts the opening too. The memory is the highest of all, in one worker. */
async function measure(file, patience) {
  const unbale = await createUnbale();
  const result = { times: {}, codes: new Set(), memory: 0 };
  const timed = async (name, run) => {
    const start = performance.now();
    const value = await run(AbortSignal.timeout(Math.ceil(patience))).catch((error) => void result.codes.add(error.code));
    result.times[name] = performance.now() - start + (result.times.open ?? 0);
    result.memory = Math.max(result.memory, memory());
    return value;
  };
  const bundle = await timed("open", (signal) => unbale.open(file, { password: PASSWORD, limits, signal }));
  for (const [name, job] of Object.entries(JOBS)) {
    if (bundle && !isFailure(result)) await timed(name, (signal) => job(bundle, signal));
  }
  await unbale.close();
  [result.job, result.time] = Object.entries(result.times).reduce((a, b) => (b[1] > a[1] ? b : a));
  return result;
}

const isFailure = ({ codes }) => ["out_of_memory", "internal", "cancelled"].some((code) => codes.has(code));

function report(name, result, failed) {
  const cells = [name.padEnd(34), `${(result.time / 1000).toFixed(1)} s`.padStart(8), result.job.padEnd(9), `${Math.round(result.memory / 1e6)} MB`.padStart(8)];
  console.log(...cells, [...result.codes].join(), failed ? "FAILS" : "");
  if (failed) process.exitCode = 1;
}

const { honest, plain } = filesFor(limits, 0.99);
const most = { time: 0, memory: 0 };
for (const [name, make] of Object.entries(honest)) {
  const result = await measure(make(), 600_000);
  report(`honest ${name}`, result, result.codes.size > 0);
  for (const cost of Object.keys(most)) most[cost] = Math.max(most[cost], ALLOWED * result[cost]);
}

setFlagsFromString(`--wasm-max-mem-pages=${Math.min(Math.ceil(most.memory / WASM_PAGE), 65536)}`);
const [part, parts] = options.part.split("/").map(Number);
const chosen = (files) => Object.entries(files).filter(([name], i) => new RegExp(options.only).test(name) && i % parts === part - 1);
for (const [name, make] of chosen(plain)) {
  const result = await measure(make(), most.time);
  report(name, result, isFailure(result) || result.time > PLAIN_REFUSAL_MS || result.codes.size === 0);
}
for (const [name] of chosen(filesFor(limits, 0).hostile)) {
  // A refusal can be cheaper than the largest file that escapes it, so smaller ones follow.
  for (const share of options.shares.split(",")) {
    const result = await measure(filesFor(limits, share).hostile[name](), most.time);
    report(`${name}, ${share}`, result, isFailure(result) || result.time > most.time);
    if (result.codes.size === 0 || isFailure(result)) break;
  }
}
