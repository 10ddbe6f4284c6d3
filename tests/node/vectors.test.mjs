import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { createUnbale } from "../../dist/lib/unbale.js";
import { outcomeOf } from "../vectors.js";

const read = (name) => readFile(new URL(`../../testdata/${process.env.UNBALE_VECTORS ?? "vectors"}/${name}`, import.meta.url));
const unbale = await createUnbale();
after(() => unbale.close());

for (const vector of JSON.parse(await read("index.json")).filter(({ notIn }) => notIn !== "node")) {
  test(vector.name, async () => {
    assert.equal(await outcomeOf(unbale, vector, await read(`${vector.name}.bin`)), vector.refusal);
  });
}
