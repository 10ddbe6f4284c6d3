import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createUnbale } from "unbale";
import { exported, FORMATS, refused, unbale } from "./support/api.mjs";
import { agentFolder, archive, asInput, largeArchive, lettaFile, NEW_PASSWORD, PASSWORD } from "./support/fixtures.mjs";
import { Folder } from "./support/processes.mjs";

const large = largeArchive(8e6);
const nameOf = async (input, options) => (await unbale.open(input, options)).summary.agents[0].name;

async function reseal(call) {
  const bundle = await unbale.open(large, { password: PASSWORD, ...call });
  try {
    return await bundle.export({ format: "eliza", password: NEW_PASSWORD, ...call });
  } finally {
    await bundle.close();
  }
}

test("lists the six formats, and knows their extensions", async () => {
  assert.deepEqual(unbale.formats.map(({ id }) => id).sort(), FORMATS.toSorted());
  for (const { id, extension } of unbale.formats) assert.equal(await unbale.formatOf(`wren${extension}`), id);
  assert.equal(await unbale.formatOf("wren.zip"), undefined);
});

describe("progress and cancel", () => {
  const stages = ["decrypting", "unpacking", "reading", "scanning", "writing", "packing", "encrypting"];

  test("every stage is reported, within its total", async () => {
    const seen = [];
    await reseal({ onProgress: (progress) => seen.push(progress) });
    assert.deepEqual(new Set(seen.map(({ stage }) => stage)), new Set(stages));
    for (const { done, total } of seen) assert.ok(done >= 0 && (total === 0 || done <= total), `${done} of ${total}`);
  });

  test("a listener that throws is logged, and the work goes on", async (t) => {
    const logged = t.mock.method(console, "error", () => {});
    const { file } = await reseal({ onProgress: () => assert.fail("the caller's own") });
    assert.ok(file.size > 0);
    assert.equal(logged.mock.calls[0].arguments[0].message, "the caller's own");
  });

  for (const stage of stages) {
    test(`a cancel while ${stage} is refused, and the next file opens`, async () => {
      const stop = new AbortController();
      await refused(reseal({ signal: stop.signal, onProgress: (progress) => progress.stage === stage && stop.abort() }), "cancelled");
      assert.equal(await nameOf(lettaFile()), "Wren");
    });
  }

  test("a call cancelled while it waits leaves the others alone", async () => {
    const stop = new AbortController();
    const [first, second, third] = [nameOf(large, { password: PASSWORD }), nameOf(lettaFile(), { signal: stop.signal }), nameOf(lettaFile())];
    stop.abort();
    await refused(second, "cancelled");
    assert.deepEqual(await Promise.all([first, third]), ["Bench", "Wren"]);
    await refused(nameOf(lettaFile(), { signal: stop.signal }), "cancelled");
  });
});

test("twenty calls at once each get their own answer", async () => {
  const names = Array.from({ length: 20 }, (_, n) => `Wren ${n}`);
  const answers = await Promise.all(names.map(async (name, n) => {
    if (n % 5 === 4) return (await refused(unbale.open(Buffer.from(name)), "not_an_archive")) && name;
    const { bytes } = await exported(await unbale.open(lettaFile({ name })), { format: "character" });
    return JSON.parse(bytes).name;
  }));
  assert.deepEqual(answers, names);
});

test("a closed bundle refuses every call, and may be closed again", async () => {
  const [bundle, other] = await Promise.all([unbale.open(lettaFile()), unbale.open(lettaFile())]);
  await bundle.close();
  for (const method of ["overview", "character", "validate", "scan", "plan", "export"]) await refused(bundle[method](), "closed");
  await refused(bundle.list("messages"), "closed");
  for (const method of ["prepare", "send", "apply"]) await refused(bundle[method]({ target: "raw", url: "https://shop.example", saveOld() {} }), "closed");
  await refused(other.diff(bundle), "closed");
  await refused(other.merge(bundle), "closed");
  await bundle.close();
  assert.equal((await other.list("messages")).total, 2);
});

test("closing the instance refuses what is pending and what follows", async () => {
  const own = await createUnbale();
  const bundle = await own.open(lettaFile());
  const pending = refused(own.open(large, { password: PASSWORD }), "closed");
  await own.close();
  await pending;
  await refused(bundle.validate(), "closed");
});

test("a misspelt or mistyped option is named", async () => {
  const bundle = await unbale.open(lettaFile());
  for (const [call, name] of [
    [() => unbale.open(lettaFile(), { pasword: PASSWORD }), "pasword"],
    [() => unbale.open(lettaFile(), { limits: { depth: 1000 } }), "depth"],
    [() => bundle.export({ keepsecrets: true }), "keepsecrets"],
    [() => bundle.export({ omit: "messages" }), "omit"],
    [() => bundle.export({ omit: ["mesages"] }), "mesages"],
    [() => bundle.export({ format: "leta" }), "leta"],
    [() => bundle.list("messages", { limt: 1 }), "limt"],
  ]) {
    const { message } = await refused(call(), "bad_option");
    assert.ok(message.includes(name) && !message.includes(PASSWORD), message);
  }
});

test("options that are not plain data are refused", async () => {
  for (const options of [null, { password: 1n }]) await refused(unbale.open(lettaFile(), options), "bad_option");
});

test("the module's place may be a file URL in a string, as import.meta.resolve gives it", async () => {
  const own = await createUnbale({ wasm: import.meta.resolve("unbale/unbale.wasm") });
  assert.deepEqual(own.formats, unbale.formats);
  await own.close();
});

test("the input is never changed or detached, whether it opens or not", async () => {
  const original = archive();
  const padded = new Uint8Array(original.length + 20);
  padded.set(original, 10);
  const view = padded.subarray(10, -10);
  await refused(unbale.open(view, { password: "wrong" }), "wrong_password");
  await exported(await unbale.open(view, { password: PASSWORD }));
  assert.ok(original.equals(view));

  const files = asInput(agentFolder);
  await exported(await unbale.open(files));
  assert.deepEqual(files, asInput(agentFolder));
});

test("changing the input after the call changes nothing", async () => {
  const bytes = lettaFile();
  const name = nameOf(bytes);
  bytes.fill(0);
  assert.equal(await name, "Wren");
});

test("__proto__ is a name like any other", async () => {
  const text = '{"name":"__proto__","bio":["a"],"__proto__":{"polluted":1},"settings":{"__proto__":{"polluted":1},"secrets":{"__proto__":""}}}';
  const bundle = await unbale.open(Buffer.from(text));
  assert.deepEqual([bundle.summary.agents[0].name, (await bundle.character()).name], ["__proto__", "__proto__"]);
  await Promise.all([bundle.validate(), bundle.scan(), bundle.overview(), ...FORMATS.map((format) => bundle.plan({ format }))]);
  assert.ok(Object.hasOwn(JSON.parse((await exported(bundle, { exact: true })).bytes), "__proto__"));
  const folder = await unbale.open(asInput({ "SOUL.md": "Be brief.", "__proto__/polluted": "1" }));
  assert.deepEqual((await folder.list("files")).items.map(({ title }) => title), ["SOUL.md", "__proto__/polluted"]);
  assert.equal({}.polluted, undefined);
});

describe("in a process of its own", () => {
  const imports = `
    import { readFileSync } from "node:fs";
    import { createUnbale } from ${JSON.stringify(import.meta.resolve("unbale"))};
    const codeOf = (promise) => promise.then(() => "no error", (error) => error.code);`;
  const run = (t, script) =>
    new Folder(t, { "main.mjs": imports + script, "agent.af": lettaFile(), large }, { PASSWORD }).run([process.execPath, "main.mjs"]);

  test("an idle instance lets the process exit", async (t) => {
    const { stdout } = await run(t, `
      console.log((await (await createUnbale()).open(readFileSync("agent.af"))).summary.format);
      setTimeout(() => process.exit(1), 30_000).unref(); // fires only if something else keeps the process alive`);
    assert.equal(stdout, "letta\n");
  });

  test("a crash is a coded error, and open bundles live on in a fresh worker", async (t) => {
    const { stdout } = await run(t, `
      const workers = [];
      process.on("worker", (worker) => workers.push(worker));
      const unbale = await createUnbale();
      const bundle = await unbale.open(readFileSync("agent.af"));
      const code = await codeOf(unbale.open(readFileSync("large"), { password: process.env.PASSWORD, onProgress: () => workers[0].terminate() }));
      console.log(code, (await bundle.list("messages")).total, workers.length);
      await unbale.close();`);
    assert.equal(stdout, "internal 2 2\n");
  });

  test("inputs that follow a closed one keep their own bytes, for a fresh worker too", async (t) => {
    const { stdout } = await run(t, `
      const workers = [];
      process.on("worker", (worker) => workers.push(worker));
      const unbale = await createUnbale();
      const open = (name) => unbale.open(Buffer.from(JSON.stringify({ name, bio: ["Keeps the light."] })));
      await (await open("Kittiwake")).close();
      const bundles = [await open("Wren"), await open("Tern")];
      await workers[0].terminate();
      for (const bundle of bundles) console.log((await bundle.character()).name);
      await unbale.close();`);
    assert.equal(stdout, "Wren\nTern\n");
  });
});
