// The main flows in Firefox and WebKit. Playwright drives only its own builds of those, so walk.js drives the page from within.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { test } from "node:test";
import { unbale } from "../node/support/api.mjs";
import { FAKE_TOKEN, lettaFile, NEW_PASSWORD, openEliza } from "../node/support/fixtures.mjs";
import { Folder } from "../node/support/processes.mjs";
import { accept, assertNoTrace, envelopeOf, recorder } from "../node/support/recorder.mjs";
import { root } from "../node/support/switches.mjs";

const read = (...path) => readFileSync(join(root, ...path));
/** Debian keeps it under the name of the architecture. */
const miniBrowser = () => readdirSync("/usr/lib").map((folder) => join("/usr/lib", folder, "webkit2gtk-4.1/MiniBrowser")).find(existsSync) ?? "MiniBrowser";

const engines = {
  Firefox: (url) => ["firefox-esr", "--headless", "--no-remote", "--profile", ".", url],
  // A page needs these features to make a file that it can then delete.
  WebKit: (url) => ["xvfb-run", "--auto-servernum", miniBrowser(), "--features=+StorageAPI,+FileSystem,+AccessHandle,+FileSystemWritableStream", url],
};

const script = (src) => `<script type="module" src="${src}"></script>`;

function contentOf(path) {
  switch (path.split("/")[1]) {
    case "": return String(read("dist/site/index.html")).replace("</body>", `${script("walk.js")}</body>`);
    case "api": return `<!doctype html>${script("walk.js")}`;
    case "listing": return `<!doctype html>${script("dist/lib/unbale-preview.js")}<unbale-preview src="agent.af"></unbale-preview>${script("walk.js")}`;
    case "walk.js": return read("tests/engines/walk.js");
    case "password": return NEW_PASSWORD;
    case "agent.af": return lettaFile({ said: `When is high tide? ${FAKE_TOKEN}` });
    case "dist": case "tests": case "testdata": return read(path);
    default: return read("dist/site", path);
  }
}

const TYPES = { "": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

/** Serves the site, and resolves to what the walk posted, by name, once it has ended. */
async function walk(t, command) {
  const seen = { moduleRequests: 0 };
  let ended;
  const end = new Promise((resolve) => (ended = resolve));
  const { url } = await recorder(t, (response, request) => {
    if (request.method === "POST") {
      seen[decodeURIComponent(request.url.split("/").at(-1))] = request;
      if (seen.end) ended();
      return accept(response);
    }
    if (request.url === "/unbale.wasm" && !seen.installing) seen.moduleRequests++;
    seen.installing ||= request.url === "/service-worker.js";
    try {
      const body = contentOf(request.url);
      response.writeHead(200, { "content-type": TYPES[extname(request.url)] ?? "application/octet-stream" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  const profile = new Folder(t);
  const browser = profile.start(command(url), { env: { HOME: profile.path } });
  await Promise.race([end, browser.ended]);
  assert.equal(seen.end?.body.toString(), "", seen.end?.body.toString() ?? browser.output);
  return seen;
}

for (const [engine, command] of Object.entries(engines)) {
  test(engine, async (t) => {
    const seen = await walk(t, command);

    await t.test("shows a Letta file, and the Eliza archive that it made of it", () => {
      for (const views of ["letta views", "eliza views"]) assert.match(String(seen[views].body), /You keep the tide tables\.[^]*At ten past six\./);
    });
    await t.test("seals what node:crypto opens, without the token", () => {
      const payload = JSON.stringify(openEliza(seen.archive.body, NEW_PASSWORD));
      assert.ok(payload.includes("When is high tide?") && !payload.includes(FAKE_TOKEN));
    });
    await t.test("backs up with the token, under age", async () => {
      const backup = await unbale.open(seen.backup.body, { password: NEW_PASSWORD });
      assert.equal(backup.summary.encrypted, true);
      assert.equal((await backup.list("messages", { search: FAKE_TOKEN })).total, 1);
    });
    await t.test("gives the outcome of each vector, of each of the API's own refusals and of a restart", () => {
      const { actual, expected } = JSON.parse(seen.outcomes.body);
      assert.deepEqual(actual, expected);
    });
    await t.test("sends to Eliza under a one-time password", () => {
      const { file, password } = envelopeOf(seen.import);
      assert.equal(openEliza(file, password).agent.name, "Wren");
      assertNoTrace([seen.import], NEW_PASSWORD);
    });
    await t.test("uses the module that it preloaded", () => {
      assert.equal(seen.moduleRequests, 1);
    });
    await t.test("draws a preview card", () => {
      assert.match(String(seen.card.body), /Wren/);
    });
  });
}
