// The package as a customer gets it, outside the checkout.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import * as esbuild from "esbuild";
import * as vite from "vite";
import { newPage } from "./support/browser.mjs";
import { archive, lettaFile, NEW_PASSWORD, openEliza, PASSWORD } from "./support/fixtures.mjs";
import { Folder, LOOPBACK_URL } from "./support/processes.mjs";
import { inCi, root } from "./support/switches.mjs";

const checksums = readFileSync(join(root, "dist/SHA256SUMS"), "utf8");

const APP = {
  "index.html": '<!doctype html><input type="file"><unbale-preview></unbale-preview><script type="module" src="main.js"></script>',
  "main.js": `
    import { createUnbale } from "unbale";
    import "unbale/preview";
    document.querySelector("input").onchange = async ({ target }) => {
      const bundle = await (await createUnbale()).open(target.files[0], { password: ${JSON.stringify(PASSWORD)} });
      document.querySelector("unbale-preview").file = (await bundle.export({ format: "letta" })).file;
    };`,
};

const TYPED = `
  import { createUnbale, UnbaleError, type Summary } from "unbale";
  import "unbale/preview";
  const bundle = await (await createUnbale()).open(new Blob());
  document.createElement("unbale-preview").summary = bundle.summary satisfies Summary;
  // @ts-expect-error
  await bundle.export({ format: "leta" }).catch((error) => error instanceof UnbaleError && error.hint);`;

/** The working tree, uncommitted changes too, without what is built or installed. */
function copyOfSource(t) {
  const copy = new Folder(t);
  const generated = [".git", ".cache", "dist", "node_modules", "test-results"].map((name) => join(root, name));
  cpSync(root, copy.path, { recursive: true, filter: (path) => !generated.includes(path) });
  return copy;
}

async function customerOf(t, source) {
  const folder = new Folder(t, { "package.json": '{"private": true, "type": "module"}', "agent.af": lettaFile() }, { UNBALE_NEW_PASSWORD: NEW_PASSWORD });
  await folder.run(["npm", "install", "--no-audit", "--no-fund", source]);
  return folder;
}

async function assertCommandWorks(folder) {
  await folder.run(["npx", "--no", "unbale", "convert", "agent.af", "-o", "agent.eliza-agent"]);
  assert.equal(openEliza(folder.read("agent.eliza-agent"), NEW_PASSWORD).agent.name, "Wren");
  const url = await folder.start(["npx", "--no", "unbale", "serve", "--port", "0"]).printed(LOOPBACK_URL);
  assert.match(await (await fetch(url)).text(), /<title>Unbale/);
  assert.ok(WebAssembly.validate(await (await fetch(`${url}/unbale.wasm`)).arrayBuffer()));
}

async function assertAppOpensArchive(t, server) {
  t.after(() => server.close());
  const page = await newPage(t);
  await page.goto(server.resolvedUrls.local[0]);
  await page.locator("input").setInputFiles({ name: "agent.eliza-agent", mimeType: "application/octet-stream", buffer: archive({ name: "Gannet" }) });
  await page.getByText("Gannet").first().waitFor();
}

test("SHA256SUMS matches what was built", () => {
  const sums = checksums.trim().split("\n").map((line) => line.split("  "));
  for (const path of ["lib/unbale.wasm", "site/index.html", "unbale.html"]) assert.ok(sums.some(([, name]) => name === path), path);
  for (const [sum, path] of sums) assert.equal(createHash("sha256").update(readFileSync(join(root, "dist", path))).digest("hex"), sum, path);
});

test("the packed tarball", async (t) => {
  const source = copyOfSource(t);
  cpSync(join(root, "dist"), source.at("dist"), { recursive: true });
  const { stdout } = await source.run(["npm", "pack", "--ignore-scripts", "--silent"]);
  const folder = await customerOf(t, source.at(stdout.trim()));
  for (const [name, text] of Object.entries({ ...APP, "typed.ts": TYPED })) folder.write(name, text);
  const loopback = { host: "127.0.0.1", port: 0 };
  const config = { root: folder.path, logLevel: "error", server: loopback, preview: loopback };

  await t.test("gives a working npx unbale convert and serve", () => assertCommandWorks(folder));

  await t.test("has types that need nothing else installed", () =>
    folder.run([process.execPath, join(root, "node_modules/typescript/bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", "typed.ts"]));

  await t.test("opens an archive in an app that Vite built", async (t) => {
    await vite.build(config);
    await assertAppOpensArchive(t, await vite.preview(config));
  });

  await t.test("opens an archive under Vite's development server", async (t) => assertAppOpensArchive(t, await (await vite.createServer(config)).listen()));

  await t.test("opens an archive in an app that esbuild built, with the module copied beside it", async (t) => {
    await esbuild.build({ absWorkingDir: folder.path, entryPoints: ["main.js"], bundle: true, format: "esm", outdir: "bundled" });
    for (const [from, to] of [["index.html", "index.html"], ["node_modules/unbale/dist/lib/unbale.wasm", "unbale.wasm"]]) folder.write(`bundled/${to}`, folder.read(from));
    await assertAppOpensArchive(t, await vite.preview({ ...config, build: { outDir: "bundled" } }));
  });
});

test("installed from git", inCi, async (t) => {
  const source = copyOfSource(t);
  for (const words of ["init", "add --all", "-c user.name=test -c user.email=test@example.com commit --no-gpg-sign -m test"]) await source.run(["git", ...words.split(" ")]);
  const folder = await customerOf(t, `git+${pathToFileURL(source.path)}`);

  await t.test("gives a working npx unbale convert and serve", () => assertCommandWorks(folder));

  await t.test("was built in another folder, and is identical", () => {
    assert.equal(folder.read("node_modules/unbale/dist/SHA256SUMS").toString(), checksums);
  });
});

test("a separate Go module converts a file with core", async (t) => {
  const folder = new Folder(t, {
    "go.mod": `module customer\n\nrequire github.com/unbale/unbale v0.0.0\n\nreplace github.com/unbale/unbale => ${JSON.stringify(root)}\n`,
    "go.sum": readFileSync(join(root, "go.sum")),
    "main.go": `package main

      import ("context"; "io"; "log"; "os"; "github.com/unbale/unbale/core")

      func must[T any](value T, err error) T {
        if err != nil { log.Fatal(err) }
        return value
      }

      func main() {
        ctx := context.Background()
        bundle := must(core.Open(ctx, must(io.ReadAll(os.Stdin)), core.OpenOptions{}))
        must(os.Stdout.Write(must(bundle.Export(ctx, core.ExportOptions{Format: "eliza", Password: os.Getenv("PASSWORD")})).Data))
      }`,
  }, { PASSWORD });
  const { bytes } = await folder.run(["go", "run", "-mod=mod", "."], { input: lettaFile() });
  assert.equal(openEliza(bytes, PASSWORD).memories.length, 2);
});

test("no lockfile names a registry", () => {
  for (const path of ["package-lock.json", "scripts/oracle/package-lock.json"]) assert.doesNotMatch(readFileSync(join(root, path), "utf8"), /"resolved"/);
});
