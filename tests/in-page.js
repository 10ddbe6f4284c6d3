// Runs the vectors, the API's own refusals and a restart in a page, whose server gives it the repository's files.
import { createUnbale } from "../dist/lib/unbale.js";
import { API_REFUSALS, provoke } from "./api-refusals.js";
import { AFTER_RESTARTS, restartTwice } from "./restart.js";
import { outcomeOf } from "./vectors.js";

const read = (name) => fetch(new URL(`../testdata/vectors/${name}`, import.meta.url));

/** What each case gave and what it should have, by its name. */
export async function outcomes() {
  const vectors = await (await read("index.json")).json();
  const actual = {};
  const unbale = await createUnbale();
  for (const vector of vectors) actual[vector.name] = await outcomeOf(unbale, vector, await (await read(`${vector.name}.bin`)).blob());
  await unbale.close();
  actual.restart = await restartTwice();
  for (const refusal of API_REFUSALS) actual[refusal.name] = await provoke(refusal);
  const refusals = Object.fromEntries([...vectors, ...API_REFUSALS].map(({ name, refusal = "" }) => [name, refusal]));
  return { actual, expected: { ...refusals, restart: AFTER_RESTARTS } };
}
