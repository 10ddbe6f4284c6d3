import assert from "node:assert/strict";
import { test } from "node:test";
import { AFTER_RESTARTS, restartTwice } from "../restart.js";

test("Go starts anew once a large file and all others are closed, and the next one opens", async () => {
  assert.deepEqual(await restartTwice(), AFTER_RESTARTS);
});
