// Agents of one size that differ in what makes up their bytes.
import { createCipheriv, createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { elizaPayload, lettaFile, sealEliza } from "./inputs.mjs";

const archive = (make) => (path, size) => {
  writeFileSync(path, sealEliza(make(size)));
};

function respelt(size, change) {
  const payload = elizaPayload(size);
  for (const { content } of payload.memories) content.text = change(content.text);
  return payload;
}

/** As Eliza really exports: with tokens in the chat, a credential, and dates that its own importer refuses. */
function leaky(size) {
  const payload = elizaPayload({ ...size, leaky: true });
  for (const record of [...payload.rooms, ...payload.entities]) record.createdAt = payload.exportedAt;
  payload.agent.settings.secrets = { WEATHER_API_KEY: createHash("sha1").update(payload.sourceAgentId).digest("hex") };
  return payload;
}

function documents(size) {
  const payload = elizaPayload({ ...size, words: 5000 });
  const texts = payload.memories.map((memory) => memory.content.text);
  payload.memories = payload.memories.slice(0, 3).map((memory, i) => ({
    ...memory, type: "documents", content: { text: texts.filter((_, at) => at % 3 === i).join("\n\n") },
    metadata: { type: "document", filename: `book-${i}.md` },
  }));
  return payload;
}

function media(size) {
  const payload = elizaPayload({ ...size, bytes: size.bytes / 10 });
  const noise = createCipheriv("aes-128-ctr", Buffer.alloc(16, size.seed), Buffer.alloc(16));
  const each = 100_000; // 133 KB as base64
  payload.media = payload.memories.slice(0, Math.ceil(size.bytes / 150_000)).map(({ content }) => {
    const bytes = noise.update(Buffer.alloc(each));
    const fileName = `${createHash("sha256").update(bytes).digest("hex")}.png`;
    content.attachments = [{ id: fileName, url: `/api/media/${fileName}` }];
    return { fileName, base64: bytes.toString("base64") };
  });
  return { ...payload, version: 2 };
}

/** An Agentfy package with 2,000 notes for each 15 MB, zipped by the module that is being timed. */
async function files(path, size, unbale) {
  const texts = elizaPayload({ ...size, bytes: size.bytes * 1.5 }).memories.map((memory) => memory.content.text);
  const count = Math.ceil(size.bytes / 7500);
  const each = Math.ceil(texts.length / count);
  const file = (name, text) => ({ path: name, data: Buffer.from(text) });
  const notes = Array.from({ length: count }, (_, i) => file(`memory/note-${i}.md`, texts.slice(i * each, (i + 1) * each).join("\n")));
  const bundle = await unbale.open([file("SOUL.md", "Keep notes."), file("agent.config.json", "{}"), ...notes]);
  writeFileSync(path, await (await bundle.export()).file.bytes());
  await bundle.close();
}

const makers = {
  chat: archive(elizaPayload),
  short: archive((size) => elizaPayload({ ...size, words: 8 })),
  leaky: archive(leaky),
  "leaky-short": archive((size) => leaky({ ...size, words: 8 })),
  documents: archive(documents),
  "leaky-documents": archive((size) => documents({ ...size, leaky: true })),
  cyrillic: archive((size) => respelt({ ...size, bytes: size.bytes / 1.5 }, (text) =>
    text.replace(/[a-z]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0x3cf)))),
  escapes: archive((size) => respelt({ ...size, bytes: size.bytes / 1.4 }, (text) => text.replaceAll(" ", '"\n\\'))),
  media: archive(media),
  letta(path, size) {
    writeFileSync(path, lettaFile(size));
  },
  "letta-short"(path, size) {
    writeFileSync(path, lettaFile({ ...size, words: 8 }));
  },
  "letta-leaky"(path, size) {
    writeFileSync(path, lettaFile({ ...size, words: 8, leaky: true }));
  },
  files,
};

export const shapes = Object.keys(makers);

export async function writeShape(folder, shape, size, unbale) {
  const path = join(folder, "input", shape);
  mkdirSync(dirname(path), { recursive: true });
  await makers[shape](path, size, unbale);
  return path;
}
