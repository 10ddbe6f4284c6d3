// Copies of one whole Eliza payload, each with a single fault. Whether a fault matters is the importer's to say.
import { id, payload } from "./fixtures.mjs";

const TABLES = ["entities", "memories", "components", "rooms", "participants", "relationships", "worlds", "tasks", "logs"];
const ABSENT = id(99);
const ISO = "2026-01-01T00:00:00.000Z";

function mutation(path, value) {
  const mutated = payload();
  const keys = path.split(".");
  const last = keys.pop();
  keys.reduce((parent, key) => parent[key], mutated)[last] = value;
  return { name: value === undefined ? `without ${path}` : `${path} = ${JSON.stringify(value).slice(0, 40)}`, mutated };
}

export function* mutations() {
  const whole = payload();
  yield { name: "no fault", mutated: whole };
  for (const table of TABLES) {
    const [row] = whole[table];
    yield mutation(table, undefined);
    yield mutation(table, []);
    yield { ...mutation(`${table}.${whole[table].length}`, row), name: `a repeated row of ${table}` };
    yield mutation(`${table}.0.createdAt`, ISO);
    for (const field of Object.keys(row)) yield mutation(`${table}.0.${field}`, undefined);
    for (const field of Object.keys(row).filter((key) => key.endsWith("Id"))) yield mutation(`${table}.0.${field}`, ABSENT);
  }
  for (const [path, value] of [
    ["exportedAt", undefined], ["characterConfig", null], ["tasks", null], ["extra", { unknown: true }],
    ["agent.name", undefined], ["agent.bio", null], ["agent.bio", "One line."], ["agent.system", "a\0b"], ["agent.settings", null],
    ["entities.1.id", 7], ["entities.1.names", ["a\0b"]], ["entities.1.names", "Sailor"],
    ["memories.0.id", ""], ["memories.0.id", "not-a-uuid"], ["memories.0.content", "plain"], ["memories.0.content.text", "a\0b"], ["memories.0.content.text", "half \ud83d"],
    ["memories.0.createdAt", "yesterday"], ["memories.0.metadata", { type: "document" }], ["memories.0.metadata", { type: "fragment" }],
    ["rooms.0.messageServerId", "discord-1"], ["rooms.0.metadata", null], ["rooms.0.name", "a\0b"],
    ["worlds.0.messageServerId", "discord-1"], ["participants.0.userState", "FOLLOWED"], ["participants.0.userState", 1],
    ["components.0.sourceEntityId", ABSENT], ["tasks.0.tags", "repeat"], ["relationships.0.tags", null], ["logs.0.body", null],
  ]) yield mutation(path, value);
}
