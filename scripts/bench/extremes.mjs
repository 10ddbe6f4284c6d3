// Measures what no single job shows: the floor, the module's size, many files in a row, and the largest file.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { elizaPayload, PASSWORD, sealEliza } from "./inputs.mjs";
import { BLANK_PAGE, median, serve, watchMemoryInPage } from "./measure.mjs";

/** Ten copies of one agent's messages, since no JavaScript string holds 500 MiB with room to spare. */
function largestArchive() {
  const { memories, ...rest } = elizaPayload({ bytes: 50 * 2 ** 20, seed: 3 });
  const copy = (n) => JSON.stringify(memories.map((memory) => ({ ...memory, id: n + memory.id.slice(1) }))).slice(1, -1);
  const copies = Array.from({ length: 10 }, (_, n) => Buffer.from((n ? "," : "") + copy(n)));
  return sealEliza(Buffer.concat([Buffer.from(`${JSON.stringify(rest).slice(0, -1)},"memories":[`), ...copies, Buffer.from("]}")]));
}

const inputs = {
  "/blank": () => BLANK_PAGE,
  "/usual.gz": () => gzipSync(JSON.stringify(elizaPayload({ bytes: 15e6, seed: 3 }))),
  "/small.bin": () => sealEliza(elizaPayload({ bytes: 2e6, seed: 3 }), PASSWORD, 1000),
  "/largest.bin": largestArchive,
};
const server = await serve((url) => inputs[url]?.() ?? join("dist", url));

async function onBlankPage(work, argument) {
  const browser = await chromium.launch({ executablePath: process.env.CHROME_PATH });
  try {
    const page = await browser.newPage();
    await page.goto(`${server.url}blank`);
    return await page.evaluate(`(${work})(${JSON.stringify(argument)}, (${watchMemoryInPage})())`);
  } finally {
    await browser.close();
  }
}

async function floor() {
  const { subtle } = crypto;
  const packed = await (await fetch("/usual.gz")).blob();
  const base = await subtle.importKey("raw", new Uint8Array(16), "PBKDF2", false, ["deriveKey"]);
  const gcm = { name: "AES-GCM", length: 256, iv: new Uint8Array(12) };
  const derive = () => subtle.deriveKey({ name: "PBKDF2", hash: "SHA-256", salt: gcm.iv, iterations: 600_000 }, base, gcm, false, ["encrypt", "decrypt"]);
  const key = await derive();
  const sealed = await subtle.encrypt(gcm, key, await packed.arrayBuffer());
  const steps = {
    PBKDF2: derive,
    "AES-GCM": () => subtle.decrypt(gcm, key, sealed),
    inflate: () => new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer(),
  };
  const times = {};
  for (let run = 0; run < 9; run++) {
    for (const [name, step] of Object.entries(steps)) {
      const start = performance.now();
      await step();
      (times[name] ??= []).push(performance.now() - start);
    }
  }
  return times;
}

/** Opens and reseals a file again and again, and returns the time and the module's memory for each round. */
async function reseal({ url, rounds, password }, memory) {
  const file = await (await fetch(url)).blob();
  const unbale = await (await import("/lib/unbale.js")).createUnbale();
  const results = [];
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    const bundle = await unbale.open(file, { password });
    await bundle.export({ password });
    await bundle.close();
    results.push(`${Math.round(performance.now() - start)} ms, ${Math.round(memory() / 1e6)} MB of memory`);
  }
  return results;
}

for (const [step, times] of Object.entries(await onBlankPage(floor))) console.log(`${step} alone, at 15 MB: ${Math.round(median(times))} ms`);

const many = await onBlankPage(reseal, { url: "/small.bin", rounds: 200, password: PASSWORD });
console.log(`The 10th file of 2 MB in a row: ${many[9]}; the 200th: ${many[199]}`);
console.log(`A payload of 500 MiB: ${await onBlankPage(reseal, { url: "/largest.bin", rounds: 1, password: PASSWORD })}`);
server.close();

const module = readFileSync("dist/lib/unbale.wasm");
console.log(`The module: ${module.length} bytes, ${brotliCompressSync(module, { params: { [constants.BROTLI_PARAM_LGWIN]: 24 } }).length} with brotli`);
