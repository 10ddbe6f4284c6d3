// Times a first visit to `unbale serve`, from the navigation to an unlocked sample on screen. See README.md.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { median, serve } from "./measure.mjs";

const LAUNCHES = 5;
const SETTLING_MS = 1500; // a browser that has just been launched is still busy with itself
const executablePath = process.env.CHROME_PATH;

/** Runs before the page's own script, and acts as soon as there is something to act on. */
function actAtOnce(report) {
  const find = (selector, text) => [...document.querySelectorAll(selector)].find((element) => !text || element.textContent === text);
  const unlock = (field) => {
    field.value = "runner beans";
    field.form.requestSubmit();
  };
  const steps = [
    [() => find("button", "Eliza archive"), (button) => button.click()],
    [() => find("[type=password]"), unlock],
    [() => find(".tiles"), () => requestAnimationFrame(() => (location = report + Math.round(performance.now())))],
  ];
  new MutationObserver(() => {
    const element = steps[0]?.[0]();
    if (element) steps.shift()[1](element);
  }).observe(document, { subtree: true, childList: true });
}

/** The fastest of three, which is the strictest yardstick. */
async function timeKey() {
  const base = await crypto.subtle.importKey("raw", new Uint8Array(16), "PBKDF2", false, ["deriveBits"]);
  let fastest = Infinity;
  for (let run = 0; run < 3; run++) {
    await new Promise((settled) => setTimeout(settled, 200));
    const start = performance.now();
    await crypto.subtle.deriveBits({ name: "PBKDF2", hash: "SHA-256", salt: new Uint8Array(16), iterations: 600_000 }, base, 256);
    fastest = Math.min(fastest, performance.now() - start);
  }
  return fastest;
}

const folder = mkdtempSync(join(tmpdir(), "unbale-bench-"));
let site, finish;
const script = (code) => Buffer.from(`<script>${code}</script>`);
const guide = await serve((url) => {
  const [, step, shown, key] = url.split(/[/,]/);
  if (step === "start") return script(`setTimeout(() => (location = "${site}"), ${SETTLING_MS})`);
  if (step === "shown") return script(`(${timeKey})().then((key) => fetch("/done/${shown}," + Math.round(key)))`);
  if (step === "done") finish({ shown: Number(shown), key: Number(key) });
  return Buffer.alloc(0);
});

// A debugger keeps its own copy of every answer, the module included, and so delays the page.
const launchers = {
  "As a visitor"(url) {
    const profile = join(folder, "profile");
    rmSync(profile, { recursive: true, force: true });
    const flags = ["--headless", "--no-sandbox", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-extensions",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", `--user-data-dir=${profile}`];
    const browser = spawn(executablePath, [...flags, url], { stdio: ["ignore", "ignore", "pipe"] });
    browser.stderr.resume(); // which closes only when the last of its processes has ended
    return { close: () => browser.kill() && once(browser, "close") };
  },
  async "With Playwright's debugger attached"(url) {
    const browser = await chromium.launch({ executablePath });
    await (await browser.newPage()).goto(url);
    return browser;
  },
};

for (const part of ["lib", "site"]) cpSync(join("dist", part), join(folder, part), { recursive: true });
writeFileSync(join(folder, "package.json"), '{"type": "module"}');
const page = join(folder, "site/index.html");
writeFileSync(page, readFileSync(page, "utf8").replace("<head>", `<head>${script(`(${actAtOnce})("${guide.url}shown/")`)}`));
const server = spawn(process.execPath, [join(folder, "lib/cli.js"), "serve", "--port", "0"]);
try {
  [site] = /http:\S+/.exec(await once(server.stdout, "data"));
  // It is the browser that is cold: the server has compressed its files.
  for (const file of ["app.js", "unbale.wasm"]) await (await fetch(site + file, { headers: { "accept-encoding": "br" } })).arrayBuffer();
  for (const [name, launch] of Object.entries(launchers)) {
    const visits = [];
    while (visits.length < LAUNCHES) {
      const finished = new Promise((resolve) => (finish = resolve));
      const browser = await launch(`${guide.url}start`);
      visits.push(await finished);
      await browser.close();
    }
    const [shown, key] = ["shown", "key"].map((time) => median(visits.map((visit) => visit[time])));
    console.log(`${name}: ${shown} ms, or ${(shown / key).toFixed(1)} times a key's ${key} ms (${visits.map((visit) => visit.shown).join(", ")})`);
  }
} finally {
  server.kill();
  guide.close();
  rmSync(folder, { recursive: true });
}
