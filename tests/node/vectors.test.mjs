// core/vectors_test.go runs the same files natively and in the browser.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { createUnbale } from "../../dist/lib/unbale.js";

const read = (name) => readFile(new URL(`../../testdata/vectors/${name}`, import.meta.url));
const unbale = await createUnbale();
after(() => unbale.close());

for (const vector of JSON.parse(await read("index.json"))) {
  test(vector.name, async () => {
    const attempt = async () => {
      const bundle = await unbale.open(await read(`${vector.name}.bin`), vector.open);
      if (vector.export) await bundle.export(vector.export);
      await bundle.close();
    };
    if (vector.refusal) await assert.rejects(attempt, (error) => error.code === vector.refusal && error.message.includes(vector.says ?? ""));
    else await assert.doesNotReject(attempt);
  });
}
