// What we write, judged by programs other than ours.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { exported, FORMATS, refused, unbale } from "./support/api.mjs";
import { corpusJson, elizaArchives, inputOf, readCorpus, validFiles } from "./support/corpus.mjs";
import { agentFolder, archive, asInput, FAKE_TOKEN, lettaFile, NEW_PASSWORD, openEliza, PASSWORD } from "./support/fixtures.mjs";
import { Folder } from "./support/processes.mjs";
import { corpus, withCorpus, withPrograms } from "./support/switches.mjs";

const sources = [
  { path: "our Eliza archive", input: archive(), password: PASSWORD },
  { path: "our Letta file", input: lettaFile() },
  { path: "our folder", input: asInput(agentFolder) },
  ...validFiles.map((file) => ({ ...file, input: inputOf(file.path) })),
];

describe("converts to each format, and the output reopens and is valid", () => {
  const lettaSchema = corpus && addFormats(new Ajv({ strict: false })).compile(corpusJson("letta/agent-file.schema.json"));
  for (const { path, input, password } of sources) {
    test(path, async () => {
      const bundle = await unbale.open(input, { password });
      for (const format of FORMATS) {
        const { bytes } = await exported(bundle, { format });
        const output = await unbale.open(bytes, { password: NEW_PASSWORD });
        const { valid, problems } = await output.validate();
        assert.deepEqual({ format: output.summary.format, valid, problems }, { format, valid: true, problems: [] });
        if (format === "letta" && lettaSchema) {
          const parsed = JSON.parse(bytes);
          // A double-encoded file stays so in its own format.
          assert.ok(lettaSchema(typeof parsed === "string" ? JSON.parse(parsed) : parsed), JSON.stringify(lettaSchema.errors));
        }
        await output.close();
      }
      await bundle.close();
    });
  }
});

test("unzip and Python's zipfile unpack our zips cleanly, and to the same files", withPrograms("unzip", "python3"), async (t) => {
  const folder = new Folder(t, {}, { LC_ALL: "C.UTF-8" });
  const names = [];
  for (const { input, password } of sources) {
    const bundle = await unbale.open(input, { password });
    for (const format of ["agentfy", "openclaw"]) {
      const name = `${names.length}-${format}`;
      names.push(name);
      folder.write(`${name}.zip`, (await exported(bundle, { format })).bytes);
      folder.write(`unzip/${name}/.made`, "");
      assert.equal((await folder.run(["unzip", "-q", `${name}.zip`, "-d", `unzip/${name}`])).output, "");
    }
    await bundle.close();
  }
  const extract = "import sys, zipfile\nfor name in sys.argv[1:]: zipfile.ZipFile(name + '.zip').extractall('python/' + name)";
  await folder.run(["python3", "-W", "error", "-c", extract, ...names]);
  await folder.run(["diff", "-r", "-x", ".made", "unzip", "python"]);
  assert.equal(folder.read("python/4-agentfy/.agent/skills/marées/SKILL.md").toString(), agentFolder[".agent/skills/marées/SKILL.md"]);
});

/** The paths at which two values differ. */
function* differences(before, after, path = []) {
  if (isDeepStrictEqual(before, after)) return;
  if (!before || !after || typeof before !== "object" || typeof after !== "object") return yield path;
  for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) yield* differences(before[key], after[key], [...path, key]);
}

describe("a resealed archive decrypts with node:crypto to the same payload, apart from what the report lists", withCorpus, () => {
  for (const { path, password } of elizaArchives) {
    test(path, async () => {
      const original = openEliza(readCorpus(path), password);
      const bundle = await unbale.open(readCorpus(path), { password });
      assert.deepEqual(openEliza((await exported(bundle, { exact: true, keepSecrets: true })).bytes, NEW_PASSWORD), original);

      const { bytes, report } = await exported(bundle);
      const listed = report.items.filter(({ outcome }) => outcome !== "kept").flatMap(({ paths = [] }) => paths.map((listedPath) => listedPath.split(".")));
      // Mending moves a value aside under a longer key, and the manifest's digests follow the data.
      const covers = (place) => (pattern) => pattern.every((key, at) => ["*", place[at]?.replace(/^original_/, "")].includes(key));
      const unlisted = [...differences(original, openEliza(bytes, NEW_PASSWORD))].filter((place) => !listed.some(covers(place)) && place[0] !== "manifest");
      assert.deepEqual(unlisted.map((place) => place.join(".")), [], JSON.stringify(listed.map((pattern) => pattern.join("."))));
    });
  }
});

describe("the age program", withPrograms("age", "age-keygen", "python3"), () => {
  const secretive = lettaFile({ said: `My token is ${FAKE_TOKEN}` });
  const asIs = { keepSecrets: true, exact: true };

  test("opens what we seal to a key, and we open what it seals", async (t) => {
    const folder = new Folder(t, { "agent.af": secretive });
    await folder.run(["age-keygen", "-o", "key.txt"]);
    const recipient = (await folder.run(["age-keygen", "-y", "key.txt"])).stdout.trim();

    await folder.unbale(`convert agent.af -o ours.af.age --recipient ${recipient} --keep-secrets --exact`);
    assert.deepEqual((await folder.run(["age", "-d", "-i", "key.txt", "ours.af.age"])).bytes, secretive);

    for (const armor of [[], ["--armor"]]) {
      const { bytes } = await folder.run(["age", "-r", recipient, ...armor, "agent.af"]);
      await refused(unbale.open(bytes), "identity_required");
      const { json } = await folder.unbale("inspect - --identity key.txt --json", { input: bytes });
      assert.deepEqual([json.format, json.encrypted, json.agents[0].name], ["letta", true, "Wren"]);
    }
  });

  test("opens what we seal with a password, and we open what it seals", async (t) => {
    const { bytes } = await exported(await unbale.open(secretive), { password: NEW_PASSWORD, ...asIs });
    const folder = new Folder(t, { "agent.af": secretive, "ours.age": bytes });
    // age reads passwords from a terminal only.
    const opening = folder.onTerminal(["age", "-d", "-o", "opened.af", "ours.age"]);
    await opening.answer(/passphrase: /, NEW_PASSWORD);
    await opening.exits(0);
    assert.deepEqual(folder.read("opened.af"), secretive);

    const sealing = folder.onTerminal(["age", "-p", "-o", "theirs.age", "agent.af"]);
    await sealing.answer(/Enter passphrase.*: /, PASSWORD);
    await sealing.answer(/Confirm passphrase: /, PASSWORD);
    await sealing.exits(0);
    await refused(unbale.open(folder.read("theirs.age"), { password: NEW_PASSWORD }), "wrong_password");
    const { summary } = await unbale.open(folder.read("theirs.age"), { password: PASSWORD });
    assert.equal(summary.agents[0].counts.messages, 2);
  });
});
