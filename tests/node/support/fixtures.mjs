// Small agents. Whatever looks like a credential is assembled here, so that no file holds one.
import { elizaPayload, sealEliza } from "../../../scripts/bench/inputs.mjs";

export { openEliza, sealEliza } from "../../../scripts/bench/inputs.mjs";

export const PASSWORD = "opens-the-lighthouse-合";
export const NEW_PASSWORD = "seals-the-harbour-ü-again";
export const FAKE_TOKEN = ["ghp", "q7Rt2LmZ9xKc4VbN8wYs1HdF6gJp3AeU5oTi"].join("_");

export const id = (n) => `00000000-0000-4000-8000-${String(n).padStart(12, "7")}`;

/** An Eliza v1 payload with a row of every kind, which the importer takes whole. */
export function payload({ name = "Wren", said = "When is high tide?" } = {}) {
  const [agentId, personId, worldId, roomId] = [1, 2, 3, 4].map(id);
  const message = (n, entityId, text) =>
    ({ id: id(n), type: "messages", createdAt: Date.UTC(2026, 0, n), content: { text }, entityId, agentId, roomId, metadata: { type: "message" } });
  return {
    version: 1,
    exportedAt: "2026-02-01T00:00:00.000Z",
    sourceAgentId: agentId,
    agent: { id: agentId, name, system: "You keep the tide tables.", bio: ["Lives in a lighthouse."], topics: ["tides"], plugins: [], settings: {} },
    entities: [{ id: agentId, agentId, names: [name], metadata: {} }, { id: personId, agentId, names: ["Sailor"], metadata: {} }],
    memories: [message(10, personId, said), message(20, agentId, "At ten past six.")],
    components: [{ id: id(5), entityId: personId, agentId, roomId, worldId, type: "profile", data: { boat: "Tern" } }],
    rooms: [{ id: roomId, agentId, worldId, name: "Harbour", source: "discord", type: "GROUP" }],
    participants: [agentId, personId].map((entityId) => ({ entityId, roomId, userState: null })),
    relationships: [{ id: id(6), sourceEntityId: agentId, targetEntityId: personId, agentId, tags: ["friend"], metadata: {} }],
    worlds: [{ id: worldId, agentId, name: "Coast", metadata: {} }],
    tasks: [{ id: id(7), agentId, name: "READ_GAUGE", description: "Read the gauge.", roomId, worldId, tags: ["repeat"], metadata: { updateInterval: 3_600_000 } }],
    logs: [{ id: id(8), entityId: agentId, roomId, type: "action", body: { note: "Gauge read at dawn." } }],
  };
}

export const archive = (options) => sealEliza(payload(options), PASSWORD);

export const largeArchive = (bytes) => sealEliza(elizaPayload({ bytes, seed: 1, leaky: true }), PASSWORD);

export function lettaFile({ name = "Wren", said = "When is high tide?", persona = "I live in a lighthouse." } = {}) {
  const system = "You keep the tide tables.";
  const messages = [["system", system], ["user", said], ["assistant", "At ten past six."]].map(([role, text], n) =>
    ({ id: `message-${n}`, role, content: [{ type: "text", text }], created_at: `2026-01-1${n}T00:00:00Z` }));
  const agent = {
    id: "agent-0", name, agent_type: "letta_v1_agent", system, block_ids: ["block-0", "block-1"], tool_ids: [],
    llm_config: { model: "gpt-4o-mini", model_endpoint_type: "openai", context_window: 128000 },
    embedding_config: { embedding_endpoint_type: "openai", embedding_model: "text-embedding-3-small", embedding_dim: 1536 },
    in_context_message_ids: messages.map((message) => message.id), messages,
  };
  const blocks = [["persona", persona], ["human", "Sails the Tern."]].map(([label, value], n) => ({ id: `block-${n}`, label, value, limit: 20000 }));
  return Buffer.from(JSON.stringify({ agents: [agent], groups: [], blocks, files: [], sources: [], tools: [], mcp_servers: [], metadata: {} }, null, 2));
}

/** An Agentfy package's files, by path. */
export const agentFolder = {
  ".agent/SOUL.md": "# Wren\n\nYou keep the tide tables.\n",
  ".agent/agent.config.json": "{}\n",
  ".agent/MEMORY.md": "The gauge reads low.\n",
  ".agent/skills/marées/SKILL.md": "---\nname: marées\ndescription: Reads tide tables.\n---\nLook the port up first.\n",
};

export const asInput = (files) => Object.entries(files).map(([path, text]) => ({ path, data: Buffer.from(text) }));
