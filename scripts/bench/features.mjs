// Times every feature, from the file to its result, through the page, the API in a browser and in Node, the command and native Go. See README.md.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { createUnbale } from "../../dist/lib/unbale.js";
import { PASSWORD } from "./inputs.mjs";
import { BLANK_PAGE, median, serve, watchMemory, watchMemoryInPage } from "./measure.mjs";
import { shapes, writeShape } from "./shapes.mjs";
import { visit } from "./visitor.mjs";

const { values: options } = parseArgs({ options: {
  mb: { type: "string", default: "0.2,15,150" }, shapes: { type: "string", default: shapes.join() }, seed: { type: "string", default: "1" },
  via: { type: "string", default: "page,api,node,cli,go" }, runs: { type: "string", default: "3" }, features: { type: "string" },
} });
const folder = mkdtempSync(join(tmpdir(), "unbale-bench-"));
const env = { ...process.env, UNBALE_PASSWORD: PASSWORD, UNBALE_NEW_PASSWORD: PASSWORD };
// A public key whose secret half was thrown away. Unlike a password it needs no scrypt, which would be all that is timed.
const RECIPIENT = "age12cdndfjcrrkjz2wmljy5wvw9s7a5qgxmqwl4nck8zlq3nf8d6uhsx4rj7v";

const writing = (file, ...flags) => ["convert", file, "--force", "-o", join(folder, "output"), ...flags];
const conversion = ({ id: format, name, sealed }) => [format, {
  async page({ plan, choosePassphrase, save }) {
    await plan(name);
    if (sealed) await choosePassphrase();
    await save();
  },
  api: ["export", { format, password: sealed ? PASSWORD : undefined }],
  cli: (file) => writing(file, "--to", format),
}];
const maker = await createUnbale();

// The page validates and scans whatever it opens, and it does not merge.
const features = {
  open: { page: () => undefined, api: [], cli: (file) => ["inspect", file] },
  validate: { page: ({ settle }) => settle(), api: ["validate"], cli: (file) => ["validate", file] },
  scan: { page: ({ settle }) => settle(), api: ["scan"], cli: (file) => ["scan", file] },
  list: {
    page: ({ press, settle }) => press("Conversations").then(settle),
    api: ["list", "messages"],
    cli: (file) => ["list", "messages", file],
  },
  search: {
    page: ({ page }) => page.locator("[type=search]").fill("-12").then(() => page.locator(".pane mark").first().waitFor()),
    api: ["list", "messages", { search: "Task-12" }],
    cli: (file) => ["list", "messages", file, "--search", "Task-12"],
  },
  ...Object.fromEntries(maker.formats.map(conversion)),
  diff: {
    async page({ page, press, pick }, file, password) {
      await press("Compare");
      await pick(file, password);
      await page.getByText("The two hold the same.").waitFor();
    },
    api: ["diff", "itself"],
    cli: (file) => ["diff", file, file],
  },
  merge: { api: ["merge", "itself"], cli: (file) => ["merge", file, file, "--force", "-o", join(folder, "output")], only: "files" },
  age: {
    async page({ page, press, plan, save }) {
      await plan("Letta agent file");
      await press("To a public key");
      await page.locator("unbale-protection input[required]").fill(RECIPIENT);
      await save();
    },
    api: ["export", { format: "letta", recipient: RECIPIENT }],
    cli: (file) => writing(file, "--to", "letta", "--recipient", RECIPIENT),
  },
  prepare: {
    async page({ page, press, plan }) {
      await plan("Letta agent file");
      await press("Send to a server");
      await page.getByLabel("Server address").fill("https://upload.example/");
      await press("Review before sending"); // and no further, so nothing is sent
      await page.getByText("will be able to read").waitFor();
    },
    api: ["prepare", { target: "letta", url: "https://upload.example/" }],
  },
};

async function medianTime(run) {
  const times = [];
  for (let i = 0; i < Number(options.runs); i++) {
    const start = performance.now();
    await run();
    times.push(performance.now() - start);
  }
  return Math.round(median(times));
}

/** Opens the file again and again, and makes one call on it. The first time is not counted. This runs in a page too. */
async function timeCalls(unbale, input, { call: [method, ...parameters], password, runs }) {
  const times = [];
  let unpackedSize;
  while (times.length <= runs) {
    const start = performance.now();
    const bundle = await unbale.open(input, { password });
    await bundle[method]?.(...parameters.map((parameter) => (parameter === "itself" ? bundle : parameter)));
    await bundle.close();
    times.push(performance.now() - start);
    ({ unpackedSize } = bundle.summary);
  }
  return { times: times.slice(1), unpackedSize };
}

const planOf = (name) => ({ call: features[name].api, password: PASSWORD, runs: Number(options.runs) });
const describe = (times, memory, unpackedSize) =>
  `${Math.round(median(times))} (${Math.round(Math.min(...times))}) ms, ${Math.round(memory / 1e6)} MB${memory > 3 * unpackedSize + 50e6 ? " OVER" : ""}`;

const moduleMemory = watchMemory();
const server = await serve((url) => (url === "/blank" ? Buffer.from(`${BLANK_PAGE}<input type="file">`) : join("dist/lib", url)));
let browser;

const timers = {
  async page(file, name) {
    if (!features[name].page) return "";
    browser ??= await chromium.launch({ executablePath: process.env.CHROME_PATH });
    const password = readFileSync(file).subarray(0, 5).toString() === "ELIZA" ? PASSWORD : undefined;
    const times = [];
    for (let i = 0; i < Number(options.runs); i++) {
      const visitor = await visit(browser);
      const start = performance.now();
      await visitor.open(file, password);
      await features[name].page(visitor, file, password);
      times.push(performance.now() - start);
      await visitor.page.close();
    }
    return `${Math.round(median(times))} ms`;
  },
  async api(file, name) {
    browser ??= await chromium.launch({ executablePath: process.env.CHROME_PATH });
    const page = await browser.newPage();
    await page.goto(`${server.url}blank`);
    await page.setInputFiles("input", file);
    const { times, unpackedSize, memory } = await page.evaluate(`(async () => {
      const memory = (${watchMemoryInPage})();
      const unbale = await (await import("/unbale.js")).createUnbale();
      const timed = await (${timeCalls})(unbale, document.querySelector("input").files[0], ${JSON.stringify(planOf(name))});
      return { ...timed, memory: memory() };
    })()`).finally(() => page.close());
    return describe(times, memory, unpackedSize);
  },
  async node(file, name) {
    const unbale = await createUnbale();
    const { times, unpackedSize } = await timeCalls(unbale, readFileSync(file), planOf(name)).finally(() => unbale.close());
    return describe(times, moduleMemory(), unpackedSize);
  },
  async cli(file, name) {
    if (!features[name].cli) return "";
    try {
      return `${await medianTime(() => execFileSync(process.execPath, ["dist/lib/cli.js", ...features[name].cli(file)], { env, stdio: "ignore" }))} ms`;
    } catch (error) {
      return `exit ${error.status}`;
    }
  },
  go(file, name) {
    const printed = execFileSync(join(folder, "core.test"), ["-test.run=^$", `-test.bench=Features/^${name}$`, `-test.benchtime=${options.runs}x`],
      { env: { ...env, UNBALE_BENCH_FILE: file, UNBALE_BENCH_RECIPIENT: RECIPIENT }, encoding: "utf8" });
    const nanoseconds = /(\d+) ns\/op/.exec(printed)?.[1];
    return nanoseconds ? `${Math.round(nanoseconds / 1e6)} ms` : "refused";
  },
};

try {
  const interfaces = options.via.split(",");
  if (interfaces.includes("go")) execFileSync("go", ["test", "-c", "-o", join(folder, "core.test"), "./core"]);
  for (const shape of options.shapes.split(",")) {
    const table = {};
    for (const mb of options.mb.split(",")) {
      const file = await writeShape(folder, shape, { bytes: mb * 1e6, seed: Number(options.seed) }, maker);
      for (const name of options.features?.split(",") ?? Object.keys(features)) {
        if ((features[name].only ?? shape) !== shape) continue;
        for (const via of interfaces) (table[name] ??= {})[`${via}, ${mb} MB`] = await timers[via](file, name);
      }
    }
    console.log(shape);
    console.table(table);
  }
} finally {
  await Promise.all([browser?.close(), maker.close()]);
  server.close();
  rmSync(folder, { recursive: true });
}
