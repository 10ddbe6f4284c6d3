// The flags of every command that writes an agent, and the API's options that they stand for.
import type { Edits, ExportOptions, Omittable } from "../api/index.ts";
import { usage } from "./failure.ts";
import { commaSeparated, repeated, single, toggle, wholeNumber, type Values } from "./flags.ts";
import { readText } from "./input.ts";

export const contentFlags = {
  name: single("NAME", "Rename the agent"),
  agent: single("NAME", "Which of several agents: its name, or its position from 0"),
  omit: repeated("KINDS", "Leave out memories, conversations, messages, documents, skills, tools, schedules or logs"),
  remove: repeated("IDS", "Leave out single items, by the ids that list shows"),
  before: single("DATE", "Leave out messages, dated memories and logs from before this ISO 8601 date"),
  "omit-person": repeated("NAME", "Leave out a person and all they said"),
  "only-person": single("NAME", "Leave out everyone else"),
  public: toggle("Keep only the name, instructions, persona, skills and tools"),
  redact: repeated("FINGERPRINTS", "Also remove these findings of scan"),
  "redact-personal": toggle("Remove all the personal data that scan finds"),
  edits: single("FILE", "Apply the edits in this JSON file"),
};

export const exportFlags = {
  to: single("FORMAT", "eliza, character, letta, aistack, agentfy or openclaw"),
  output: single("OUT", "The file to write, a folder to write into, or -", "o"),
  force: toggle("Replace OUT if it exists", "f"),
  ...contentFlags,
  encrypt: toggle("Encrypt with age, under a new password"),
  recipient: single("KEY", "Encrypt with age, to this public key"),
  "keep-secrets": toggle("Keep credentials; the output must be encrypted"),
  "include-logs": toggle("Carry logs into another format, or out of a server"),
  "include-browser-state": toggle("Carry Agentfy's browser logins; needs --keep-secrets"),
  exact: toggle("Do not mend what the importer would refuse"),
  "fresh-ids": toggle("Give everything new ids"),
  gzip: toggle("Compress an aistack file"),
  model: single("HANDLE", "Letta: the model, such as openai/gpt-4o-mini"),
  "model-endpoint": single("URL", "Letta: the model's endpoint"),
  "context-window": single("N", "Letta: the model's context window"),
  embedding: single("HANDLE", "Letta: the embedding model"),
  "embedding-endpoint": single("URL", "Letta: the embedding model's endpoint"),
  "embedding-dimension": single("N", "Letta: the length of an embedding"),
};

export type ExportValues = Values<typeof exportFlags>;

async function readEdits(path: string): Promise<Edits> {
  const text = await readText(path);
  try {
    return JSON.parse(text) as Edits;
  } catch {
    throw usage(`${path} is not valid JSON.`, 'Edits look like {"text": {"ID": "new text"}}.');
  }
}

/** All but the format and the password. Core checks the values. */
export async function exportOptions(flags: ExportValues): Promise<ExportOptions> {
  return {
    name: flags.name,
    agent: flags.agent,
    omit: commaSeparated(flags.omit) as Omittable[] | undefined,
    remove: commaSeparated(flags.remove),
    before: flags.before,
    omitPeople: flags["omit-person"],
    onlyPerson: flags["only-person"],
    public: flags.public,
    redact: commaSeparated(flags.redact),
    redactPersonal: flags["redact-personal"],
    edits: flags.edits === undefined ? undefined : await readEdits(flags.edits),
    recipient: flags.recipient,
    keepSecrets: flags["keep-secrets"],
    includeLogs: flags["include-logs"],
    includeBrowserState: flags["include-browser-state"],
    exact: flags.exact,
    freshIds: flags["fresh-ids"],
    gzip: flags.gzip,
    model: {
      handle: flags.model,
      endpoint: flags["model-endpoint"],
      contextWindow: wholeNumber("context-window", flags["context-window"]),
      embedding: flags.embedding,
      embeddingEndpoint: flags["embedding-endpoint"],
      embeddingDimension: wholeNumber("embedding-dimension", flags["embedding-dimension"]),
    },
  };
}
