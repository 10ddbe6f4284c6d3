import type { ExportOptions } from "../../api/types.ts";
import type { Choice } from "../../views/fields.ts";

export type Purpose = "share" | "move" | "backup";

export const PURPOSES: Choice<Purpose>[] = [
  { id: "share", name: "Share the personality", description: "Only its name, instructions, persona, skills and tools. No chats, no keys." },
  { id: "move", name: "Move to another platform", description: "With its memories and chats. Keys are removed, and listed for you to enter again." },
  { id: "backup", name: "Back up or restore my own", description: "Everything, chats and keys too, under a password." },
];

export const PRESETS: Record<Purpose, ExportOptions> = { share: { public: true }, move: {}, backup: { keepSecrets: true } };
