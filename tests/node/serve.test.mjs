import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { Folder, LOOPBACK_URL, unbaleCommand } from "./support/processes.mjs";
import { root } from "./support/switches.mjs";

test("serve", async (t) => {
  const folder = new Folder(t);
  const server = folder.start(unbaleCommand("serve --port 0"));
  const url = await server.printed(LOOPBACK_URL);

  await t.test("gives the page and the library their types", async () => {
    for (const [path, type] of [["/", "text/html"], ["/lib/unbale.js", "text/javascript"], ["/lib/unbale.wasm", "application/wasm"]]) {
      const response = await fetch(url + path, { method: "HEAD" });
      assert.deepEqual([response.status, response.headers.get("content-type").split(";")[0]], [200, type]);
    }
  });

  await t.test("compresses the module as the client allows", async () => {
    const module = readFileSync(join(root, "dist/lib/unbale.wasm"));
    for (const [accepted, encoding] of [["gzip, deflate, br", "br"], ["gzip", "gzip"], ["identity", null]]) {
      const response = await fetch(`${url}/lib/unbale.wasm`, { headers: { "accept-encoding": accepted } });
      assert.equal(response.headers.get("content-encoding"), encoding);
      assert.ok(module.equals(Buffer.from(await response.arrayBuffer())));
    }
  });

  await t.test("serves nothing outside its folders", async () => {
    // fetch would tidy these paths before sending them.
    for (const path of ["/../SHA256SUMS", "/..%2fSHA256SUMS", "/lib/..%2f..%2fpackage.json", "/lib/%2e%2e/%2e%2e/package.json", "/..%5cSHA256SUMS", "/%00", "/%"]) {
      const [response] = await once(request(url, { path }).end(), "response");
      assert.equal(response.resume().statusCode, 404, path);
    }
    assert.equal((await fetch(url, { method: "POST" })).status, 405);
  });

  await t.test("says when its port is taken", () => folder.refuses(`serve --port ${new URL(url).port}`, "port_unavailable"));

  server.child.kill("SIGINT");
  await server.exits(0);
});
