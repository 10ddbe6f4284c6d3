// Runs every code sample of the README and the docs. Those of preview.md need a page, and are in tests/browser.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import MarkdownIt from "markdown-it";
import { unbale } from "./support/api.mjs";
import { newPage } from "./support/browser.mjs";
import { lettaFile, NEW_PASSWORD, payload, sealEliza } from "./support/fixtures.mjs";
import { CLI, Folder } from "./support/processes.mjs";
import { accept, formOf, json, recorder } from "./support/recorder.mjs";
import { root } from "./support/switches.mjs";

const ELIZA_URL = "http://127.0.0.1:2138";

function eliza(response, { url, body }) {
  if (url.endsWith("/estimate")) json(200, { estimatedBytes: 3000 })(response);
  else if (url.endsWith("/export")) response.end(sealEliza(payload(), JSON.parse(body).password));
  else accept(response);
}

/** A reader's folder, with the package installed, and the sample aimed at a stand-in for Eliza. */
async function runAs(t, command, name, sample) {
  assert.doesNotMatch(sample.replaceAll(ELIZA_URL, ""), /https?:\/\//, `a sample may only reach ${ELIZA_URL}`);
  const { url } = await recorder(t, eliza);
  const folder = new Folder(t, { "package.json": "{}", "agent.af": lettaFile(), [name]: sample.replaceAll(ELIZA_URL, url) });
  mkdirSync(folder.at("node_modules/.bin"), { recursive: true });
  symlinkSync(root, folder.at("node_modules/unbale"));
  symlinkSync(CLI, folder.at("node_modules/.bin/unbale"));
  const PATH = `${folder.at("node_modules/.bin")}:${process.env.PATH}`;
  await folder.run([...command, name], { env: { PATH, UNBALE_PASSWORD: NEW_PASSWORD, UNBALE_NEW_PASSWORD: NEW_PASSWORD, npm_config_yes: "false" } });
}

/** The upload form: what arrives must be encrypted, and open with the password that was typed. */
async function runInPage(t, sample) {
  const html = `<!doctype html><script type="importmap">{"imports": {"unbale": "/unbale.js"}}</script>
    <input type="password"><input type="file"><script type="module">${sample}</script>`;
  const { url, requests } = await recorder(t, (response, request) => {
    if (!request.url.startsWith("/unbale.")) return response.setHeader("content-type", "text/html").end(html);
    response.setHeader("content-type", "text/javascript").end(readFileSync(join(root, "dist/lib", request.url)));
  });
  const page = await newPage(t);
  await page.goto(url);
  await page.waitForFunction(() => document.querySelector("[type=file]").onchange);
  await page.fill("[type=password]", NEW_PASSWORD);
  await Promise.all([page.waitForResponse("**/upload"), page.setInputFiles("[type=file]", { name: "agent.af", mimeType: "application/json", buffer: lettaFile() })]);
  const form = await formOf(requests.find(({ method }) => method === "POST"));
  const { summary } = await unbale.open(form.get("file"), { password: NEW_PASSWORD });
  assert.deepEqual([summary.encrypted, summary.agents[0].name], [true, "Wren"]);
}

const RUNNERS = {
  sh: (t, sample) => runAs(t, ["sh", "-e"], "sample.sh", sample),
  js: (t, sample) => runAs(t, [process.execPath], "sample.mjs", sample),
  "js browser": runInPage,
  // Running these would rebuild dist/ under the other tests, or run the tests again.
  async make(t, sample) {
    const targets = [...sample.matchAll(/^make ([a-z-]+)/gm)].map(([, target]) => target);
    await new Folder(t).run(["make", "--directory", root, "--dry-run", ...targets]);
  },
};

const pages = ["README.md", ...readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md") && name !== "preview.md").map((name) => `docs/${name}`)];

for (const page of pages) {
  const fences = new MarkdownIt().parse(readFileSync(join(root, page), "utf8"), {}).filter(({ type }) => type === "fence");
  const samples = fences.map(({ info, content, map: [line] }) => ({ kind: content.startsWith("make ") ? "make" : info, content, line }));
  // A block without a language is a diagram or an output.
  const runnable = samples.filter(({ kind }) => kind !== "" && kind !== "text");
  if (runnable.length === 0) continue;
  describe(page, () => {
    for (const { kind, content, line } of runnable) {
      test(`the ${kind} sample at line ${line + 1}`, async (t) => {
        assert.ok(Object.hasOwn(RUNNERS, kind), `nothing runs a ${kind} sample`);
        await RUNNERS[kind](t, content);
      });
    }
  });
}
