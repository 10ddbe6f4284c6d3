import type { Character, ExportOptions, Place } from "../api/types.ts";

/** What the user has asked to change. The bundle itself never does: these become options of an export. */
export interface Changes {
  /** New names by the agent's position. */
  names: Record<number, string>;
  text: Record<string, string>;
  place: Record<string, Place>;
  character: Partial<Character>;
  remove: string[];
  redact: string[];
}

export const NO_CHANGES: Changes = { names: {}, text: {}, place: {}, character: {}, remove: [], redact: [] };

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

export function exportOptions({ names, text, place, character, remove, redact }: Changes, agent: number): ExportOptions {
  const kept = <T>(byRow: Record<string, T>) => Object.fromEntries(Object.entries(byRow).filter(([id]) => !remove.includes(id)));
  const edits = Object.entries({ text: kept(text), place: kept(place), character }).filter(([, values]) => Object.keys(values).length > 0);
  return { name: names[agent], remove, redact, ...(edits.length > 0 && { edits: Object.fromEntries(edits) }) };
}
