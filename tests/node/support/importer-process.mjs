// Eliza's real importer, kept warm in a process of its own, since it takes seconds to start and logs freely.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { oracle } from "./switches.mjs";

const load = (path) => import(pathToFileURL(join(oracle, path)));
const { attemptImport, census, startHost } = await load("oracle.mjs");
const core = await load("node_modules/@elizaos/core/dist/index.node.js");
const host = await startHost();

async function emptyDatabase() {
  const tables = Object.keys((await census(host)).found);
  await host.adapter.db.execute(`truncate ${tables.join(", ")} cascade`);
  await host.adapter.createAgents([{ id: host.agentId, name: host.character.name }]);
}

/** What Eliza puts before its model for the agent that it has stored. */
async function promptOf(agentId) {
  const [character] = await host.adapter.getAgentsByIds([agentId]);
  const { text } = await core.characterProvider.get({ agentId, character }, { roomId: agentId }, { data: { room: { type: "DM" } } });
  return text;
}

const methods = {
  async import(bytes, password) {
    await emptyDatabase();
    const { result, error, cause } = await attemptImport(host, Buffer.from(bytes), password);
    const { found, rows } = await census(host, true);
    // The importer counts what it tried to store, so only the tables say what arrived.
    const lost = Object.entries(result?.counts ?? {}).map(([table, count]) => [table, count - found[table]]).filter(([, count]) => count > 0);
    return { error: error && `${cause ?? ""} ${error}`.slice(0, 500), lost: Object.fromEntries(lost), found, rows, agentId: result?.agentId };
  },
  promptOf,
  characterIssues(character) {
    const { success, error } = core.validateCharacter(character);
    return success ? [] : [JSON.stringify(error)];
  },
};

process.on("message", async ([method, ...args]) => process.send(await methods[method](...args)));
process.on("disconnect", () => process.exit());
process.send("ready");
