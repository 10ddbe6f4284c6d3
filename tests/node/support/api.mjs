// The built API, with one instance for all the tests of a file.
import assert from "node:assert/strict";
import { after } from "node:test";
import { createUnbale, UnbaleError } from "unbale";
import { NEW_PASSWORD } from "./fixtures.mjs";

export const unbale = await createUnbale();
after(() => unbale.close());

export const FORMATS = ["eliza", "character", "letta", "aistack", "agentfy", "openclaw"];

export const bytesOf = async (blob) => Buffer.from(await blob.arrayBuffer());

/** Exports with a password only where the format needs one. */
export async function exported(bundle, options = {}) {
  const format = options.format ?? bundle.summary.format;
  const { file, report } = await bundle.export({ ...(format === "eliza" && { password: NEW_PASSWORD }), ...options });
  return { bytes: await bytesOf(file), report };
}

/** Asserts a refusal with this code, a cause and a way forward, and returns it. */
export async function refused(promise, code) {
  const error = await promise.then(() => assert.fail(`expected ${code}`), (thrown) => thrown);
  assert.ok(error instanceof UnbaleError, error.stack);
  assert.equal(error.code, code, error.message);
  assert.ok(error.message && error.hint);
  return error;
}
