// Times Unbale's JavaScript API beside baseline.js, alternating them in one Chromium page. See README.md.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buffer } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { PASSWORD, elizaPayload, lettaFile, openEliza, sealEliza } from "./inputs.mjs";
import { BLANK_PAGE, median, serve } from "./measure.mjs";

const { values: options } = parseArgs({ options: {
  lib: { type: "string" }, mb: { type: "string", default: "15" }, seed: { type: "string", default: "1" },
  words: { type: "string", default: "120" }, runs: { type: "string" }, jobs: { type: "string" },
} });
const shape = { bytes: options.mb * 1e6, seed: Number(options.seed), words: Number(options.words) };
const runs = Number(options.runs ?? (options.mb < 2 ? 21 : 5));
const NEXT_PASSWORD = "bench-password-two";
const inputs = {
  clean: sealEliza(elizaPayload(shape)),
  leaky: sealEliza(elizaPayload({ ...shape, leaky: true })),
  letta: lettaFile(shape),
};
const inputOf = { open: "clean", scan: "leaky", reseal: "clean", redact: "leaky", "to-letta": "clean", "from-letta": "letta" };

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const roots = { bench: here("."), zod: here("../../node_modules/zod"), lib: options.lib };
const outputs = {};
const server = await serve(async (url, request) => {
  const [, root, ...rest] = url.split("/");
  if (root === "output") return void (outputs[rest[0]] = await buffer(request));
  return root === "" ? BLANK_PAGE : root === "input" ? inputs[rest[0]] : join(roots[root], ...rest);
});

async function measure({ job, input, password, next, runs, overV1Limit, withProduct }) {
  const file = new Uint8Array(await (await fetch(`/input/${input}`)).arrayBuffer());
  const { jobs } = await import("/bench/baseline.js");
  const sides = { baseline: (bytes) => jobs[job](bytes, password, next) };
  if (withProduct) {
    globalThis.unbale ??= await (await import("/lib/unbale.js")).createUnbale();
    const toEliza = async (bundle) => (await bundle.export({ format: "eliza", password: next })).file;
    const steps = {
      open: async (bundle) => ((await bundle.validate()).valid || overV1Limit ? bundle.summary.agents[0].counts.messages : "invalid"),
      scan: async (bundle) => (await bundle.scan()).findings.filter((finding) => finding.class === "secret").length,
      reseal: toEliza, redact: toEliza, "from-letta": toEliza,
      "to-letta": async (bundle) => (await bundle.export({ format: "letta" })).file,
    };
    sides.unbale = async (bytes) => {
      const bundle = await globalThis.unbale.open(bytes, { password });
      try { return await steps[job](bundle); } finally { await bundle.close(); }
    };
  }
  const result = {};
  for (let run = 0; run <= runs; run++) {
    for (const [side, work] of Object.entries(sides)) {
      const bytes = file.slice();
      const start = performance.now();
      const output = await work(bytes);
      result[side] ??= { times: [], output: output.size ?? output };
      if (run > 0) result[side].times.push(performance.now() - start); // the first run warms up
      if (run === runs && output instanceof Blob) await fetch(`/output/${side}`, { method: "POST", body: output });
    }
  }
  return result;
}

/** What is wrong with Unbale's output, judged by the baseline's. */
function fault(job, { baseline, unbale }) {
  if (job === "open" || job === "scan") return baseline.output === unbale.output ? "" : "the counts differ";
  const textsOf = (bytes) => job === "to-letta"
    ? JSON.parse(bytes).agents[0].messages.flatMap((message) => message.content.map((part) => part.text))
    : openEliza(bytes, NEXT_PASSWORD).memories.map((memory) => memory.content.text);
  try {
    const ours = textsOf(outputs.unbale);
    if (ours.some((text) => /ghp_\w{36}/.test(text))) return "a token is left";
    const kept = new Set(ours.map((text) => text?.trim()));
    const wanted = textsOf(outputs.baseline).slice(1); // the first may be a system prompt
    const lost = wanted.filter((text) => !text.includes("[removed]") && !kept.has(text.trim())).length;
    if (lost || ours.length < wanted.length) return `messages are lost or changed (${lost})`;
  } catch (error) {
    return `the output does not open: ${error.message}`;
  }
  const sameShape = job === "reseal" || job === "redact";
  return sameShape && unbale.output > baseline.output * 1.12 ? "the output is over 12% larger" : "";
}

const executablePath = execFileSync(process.execPath, [here("../chrome.mjs")], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
const page = await browser.newPage();
await page.goto(server.url);
const ratios = [];
const faults = [];
for (const job of options.jobs?.split(",") ?? Object.keys(inputOf)) {
  const result = await page.evaluate(measure,
    { job, input: inputOf[job], password: PASSWORD, next: NEXT_PASSWORD, runs, overV1Limit: shape.bytes > 16e6, withProduct: Boolean(options.lib) });
  const { baseline, unbale } = result;
  const cell = (side) => `${median(side.times).toFixed(0).padStart(6)} ms (result ${side.output})`.padEnd(30);
  if (unbale) {
    ratios.push(median(baseline.times) / median(unbale.times));
    const wrong = fault(job, result);
    if (wrong) faults.push(`${job}: ${wrong}`);
  }
  console.log(job.padEnd(11), "baseline", cell(baseline), unbale ? `unbale ${cell(unbale)} ${ratios.at(-1).toFixed(2)}x` : "");
}
await browser.close();
server.close();
if (ratios.length) {
  const mean = ratios.reduce((a, b) => a * b) ** (1 / ratios.length);
  console.log(`geometric mean ${mean.toFixed(2)}x, worst ${Math.min(...ratios).toFixed(2)}x${faults.map((text) => `; WRONG, ${text}`).join("")}`);
}
process.exitCode = faults.length ? 1 : 0;
