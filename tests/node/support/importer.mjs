import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { after } from "node:test";
import { NEW_PASSWORD } from "./fixtures.mjs";

let running;
after(() => running?.child.kill());

function start() {
  const child = fork(new URL("importer-process.mjs", import.meta.url), { serialization: "advanced", stdio: ["ignore", "ignore", "pipe", "ipc"] });
  let lastWords = "";
  child.stderr.on("data", (text) => (lastWords = (lastWords + text).slice(-2000)));
  const died = once(child, "close");
  const reply = async () => (await Promise.race([once(child, "message"), died.then(() => assert.fail(`the importer has stopped:\n${lastWords}`))]))[0];
  return { child, reply, ready: reply() };
}

/** Calls a method of importer-process.mjs. One call at a time. */
export async function askEliza(method, ...args) {
  running ??= start();
  await running.ready;
  running.child.send([method, ...args]);
  return running.reply();
}

export async function importsWhole(bytes, password = NEW_PASSWORD) {
  const outcome = await askEliza("import", bytes, password);
  assert.equal(outcome.error, undefined);
  assert.deepEqual(outcome.lost, {});
  return outcome;
}
