// Go is started anew after a large file, within its worker. This runs in Node and in a page, as the vectors do.
import { createUnbale } from "../dist/lib/unbale.js";

const password = "a password for a test";
const character = (name, bio) => new Blob([JSON.stringify({ name, bio: [bio] })]);
const large = () => character("Whale", "Deep water. ".repeat(9e6));

/** Counts the workers, and the answers in which Go asks to be started anew. */
function watchWorkers() {
  const counts = { workers: 0, restarts: 0 };
  const note = (message) => (counts.restarts += message.value?.spent ? 1 : 0);
  if (typeof Worker === "undefined") {
    process.on("worker", (worker) => (counts.workers++, worker.on("message", note)));
    return counts;
  }
  globalThis.Worker = class extends Worker {
    constructor(url) {
      super(url);
      counts.workers++;
      this.addEventListener("message", ({ data }) => note(data));
    }
  };
  return counts;
}

export const AFTER_RESTARTS = { whileInUse: ["Wren", 0], afterwards: "Wren", workers: 1, restarts: 2 };

export async function restartTwice() {
  const counts = watchWorkers();
  const unbale = await createUnbale();
  const small = await unbale.open(character("Wren", "Lives in a lighthouse."));
  await (await unbale.open(large())).close();
  const { file } = await small.export({ format: "eliza", password });
  const whileInUse = [(await small.character()).name, counts.restarts];
  await small.close();

  // The recipient is refused after the key's derivation has begun, so its answer comes after the restart.
  const last = await unbale.open(large());
  await last.export({ format: "eliza", password, recipient: "nobody" }).catch(() => undefined);
  await last.close();
  const afterwards = (await unbale.open(file, { password })).summary.agents[0].name;
  await unbale.close();
  return { whileInUse, afterwards, ...counts };
}
