// Eliza's real importer, on a real database, judges what we write and what we call valid.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { exported, unbale } from "./support/api.mjs";
import { corpusJson, elizaArchives, inputOf, lettaFiles, readCorpus, validFiles } from "./support/corpus.mjs";
import { agentFolder, asInput, lettaFile, NEW_PASSWORD, openEliza, PASSWORD, payload, sealEliza } from "./support/fixtures.mjs";
import { askEliza, importsWhole } from "./support/importer.mjs";
import { mutations } from "./support/mutations.mjs";
import { withBoth, withOracle } from "./support/switches.mjs";

const squeezed = (text) => text.replace(/\s+/g, "");

/** The prompt and blocks of a Letta agent, read without Unbale. */
function lettaTexts(bytes, name) {
  const parsed = JSON.parse(bytes);
  const file = typeof parsed === "string" ? JSON.parse(parsed) : parsed;
  const agent = file.agents?.find((candidate) => candidate.name === name) ?? file;
  return { system: agent.system, blocks: agent.core_memory ?? file.blocks.filter((block) => agent.block_ids.includes(block.id)) };
}

async function assertLettaArrives(bytes) {
  const bundle = await unbale.open(bytes);
  const { bytes: archive, report } = await exported(bundle, { format: "eliza" });
  const { rows, agentId } = await importsWhole(archive);
  const [{ name }] = rows.agents;

  const stored = rows.memories.filter((row) => row.type === "messages").map((row) => row.content.text);
  const said = await bundle.list("messages", { agent: name, limit: 1000 });
  assert.ok(stored.length >= said.total);
  for (const { text } of said.items) assert.ok(stored.includes(text), `not stored: ${text}`);

  const prompt = squeezed(await askEliza("promptOf", agentId));
  const { system, blocks } = lettaTexts(bytes, name);
  const maintainedByLetta = ["memory_filesystem", "skills", "loaded_skills"];
  const stockPrompt = report.items.some((item) => item.outcome === "dropped" && /stock/i.test(item.reason) && item.paths?.some((path) => /system$/.test(path)));
  if (!stockPrompt) assert.ok(prompt.includes(squeezed(system)), "the prompt is neither kept nor reported as Letta's own");
  for (const { label, value } of blocks.filter((block) => !maintainedByLetta.includes(block.label))) {
    // A long block may continue in another item of the bio, and Eliza shuffles those.
    for (const line of value.split("\n")) assert.ok(prompt.includes(squeezed(line)), `block ${label} lost: ${line}`);
  }
  return said.total;
}

async function assertElizaTakes(bundle, { v2 = false } = {}) {
  if (!v2) await importsWhole((await exported(bundle, { format: "eliza" })).bytes);
  const { bytes } = await exported(bundle, { format: "character" });
  assert.deepEqual(await askEliza("characterIssues", JSON.parse(bytes)), []);
}

describe("our own agents", withOracle, () => {
  test("a Letta file arrives with its messages, prompt and blocks", async () => {
    assert.equal(await assertLettaArrives(lettaFile()), 2);
  });

  test("a block longer than Eliza's limit still reaches the model", async () => {
    await assertLettaArrives(lettaFile({ persona: Array.from({ length: 700 }, (_, n) => `Tide ${n} turns at noon.`).join("\n") }));
  });

  test("a folder arrives, as an archive and as a character", async () => {
    await assertElizaTakes(await unbale.open(asInput(agentFolder)));
  });

  test("the character schema does refuse what is wrong", async () => {
    assert.notDeepEqual(await askEliza("characterIssues", { name: "Wren", lore: [] }), []);
  });

  for (const options of [{ freshIds: true }, { public: true }, { omit: ["conversations"] }, { omitPeople: ["Sailor"] }, { before: "2026-01-15" }, { name: "Tern" }]) {
    test(`references stay whole with ${JSON.stringify(options)}`, async () => {
      await importsWhole((await exported(await unbale.open(sealEliza(payload(), PASSWORD), { password: PASSWORD }), options)).bytes);
    });
  }
});

describe("validate agrees with the importer, and mending satisfies it", withOracle, () => {
  for (const { name, mutated } of mutations()) {
    test(name, async () => {
      const bytes = sealEliza(mutated, PASSWORD, 1);
      const { error, lost } = await askEliza("import", bytes, PASSWORD);
      const bundle = await unbale.open(bytes, { password: PASSWORD });
      const { valid, problems } = await bundle.validate();
      assert.equal(valid, !error && Object.keys(lost).length === 0, JSON.stringify({ importer: error ?? lost, problems }));
      if (!valid) await importsWhole((await exported(bundle)).bytes);
      await bundle.close();
    });
  }
});

describe("each real v1 archive, mended, imports whole", withBoth, () => {
  for (const { path, password, counts } of elizaArchives.filter(({ version }) => version === 1)) {
    test(path, async () => {
      const { bytes } = await exported(await unbale.open(readCorpus(path), { password }));
      const { found } = await importsWhole(bytes);
      for (const [table, count] of Object.entries(counts)) assert.ok(found[table] >= count, `${found[table]} of ${count} ${table}`);
    });
  }
});

describe("each real Letta file arrives with its messages, prompt and blocks", withBoth, () => {
  for (const { path } of lettaFiles) {
    test(path, async () => {
      const { agents } = corpusJson("letta/expected.json")[path.replace("letta/", "")];
      const messages = await assertLettaArrives(readCorpus(path));
      assert.ok(messages > 0 || agents.some(({ roles, send_message_calls: sent }) => !sent && !roles.assistant), "the conversation is gone");
    });
  }
});

describe("Eliza takes every real file, as an archive and as a character", withBoth, () => {
  for (const { path, password, version } of validFiles) {
    test(path, async () => {
      const bundle = await unbale.open(inputOf(path), { password });
      const v2 = path.endsWith(".eliza-agent") && version === 2;
      await assertElizaTakes(bundle, { v2 });
      if (v2) assert.equal(openEliza((await exported(bundle)).bytes, NEW_PASSWORD).version, 2);
      await bundle.close();
    });
  }
});
