import type { Character, ExportOptions, Place, Summary } from "../api/types.ts";

/** What the user has asked to change. The bundle itself never does: these become options of an export. */
export interface Changes {
  /** An export renames one agent, here by its position. */
  rename?: { agent: number; name: string };
  text: Record<string, string>;
  place: Record<string, Place>;
  character: Partial<Character>;
  remove: string[];
  redact: string[];
}

export const NO_CHANGES: Changes = { text: {}, place: {}, character: {}, remove: [], redact: [] };

/** Views are read-only without one. */
export interface Editor {
  changes: Changes;
  /** Consecutive changes with the same `typing` key are undone together. */
  change(change: Partial<Changes>, typing?: string): void;
  /** Set if the instructions are edited in a form of their own. */
  editInstructions?: () => void;
}

export function toggled<T>(list: T[], item: T): T[] {
  return list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
}

/** The user's choices for an export, with their changes added. */
export function withChanges(chosen: ExportOptions, { rename, text, place, character, remove, redact }: Changes, { agents }: Summary): ExportOptions {
  const kept = <T>(byRow: Record<string, T>) => Object.fromEntries(Object.entries(byRow).filter(([id]) => !remove.includes(id)));
  const edits = Object.entries({ text: kept(text), place: kept(place), character }).filter(([, values]) => Object.keys(values).length > 0);
  const options = { ...chosen, remove, redact, ...(edits.length > 0 && { edits: Object.fromEntries(edits) }) };
  if (!rename || (chosen.agent ?? rename.agent) !== rename.agent) return options;
  // A name goes to the main agent unless another is chosen, and choosing one leaves the others out.
  const isMain = agents.length === 1 || agents.every(({ background }, i) => background === (i !== rename.agent));
  return { ...options, name: rename.name, agent: isMain ? chosen.agent : rename.agent };
}
