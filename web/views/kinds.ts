import type { Bundle, CallOptions, ListKind, Row, Summary } from "../api/types.ts";

/** What can be browsed, in the order of the navigation. */
export const KINDS = ["instructions", "memories", "conversations", "documents", "skills", "tools", "schedules", "people", "logs", "files"] as const;

/** Everything that holds text, each thing once. */
export const SEARCHED: ListKind[] = KINDS.flatMap((kind) => (kind === "conversations" ? [kind, "timeline"] : [kind]));

/** How much of a text is fetched at first, and on request. A raw file can be hundreds of megabytes. */
export const FIRST_BYTES = 200_000;
export const MOST_BYTES = 8_000_000;

export const kindName = (kind: string): string => (kind === "timeline" ? "messages" : kind);

export function titleOf(kind: ListKind, { title }: Row): string {
  const longest = 300;
  const untitled: Partial<Record<ListKind, string>> = { files: "The whole file", conversations: "Conversation" };
  return title.slice(0, longest) || (untitled[kind] ?? "Untitled");
}

export function isProse(kind: ListKind, row: Row): boolean {
  return kind === "files" ? /\.md$/i.test(row.title) : !["tools", "logs", "people"].includes(kind) && row.role !== "tool";
}

/** The position of the first agent that talks to people. */
export const mainAgent = ({ agents }: Summary): number => Math.max(0, agents.findIndex(({ background }) => !background));

/** Positions and names to choose from. A file of more agents than any menu holds is for the command line. */
export function agentChoices({ agents }: Summary): [string, string][] {
  const most = 1000;
  return agents.slice(0, most).map(({ name }, i) => [String(i), name]);
}

/** Where the user is. */
export interface Location {
  view: string;
  /** The row to show. */
  row?: Row;
  /** Why they came here, such as a finding's reason. */
  note?: string;
}

export function locationOf(kind: ListKind, row: Row, note?: string): Location {
  return { view: kind === "timeline" ? "conversations" : kind, row, note };
}

/** The row that holds a problem's or a finding's place; failing that, its file. */
export async function locate(bundle: Bundle, at: { file?: string; path: string }, note: string, call: CallOptions): Promise<Location> {
  for (const kind of at.file || at.path ? SEARCHED : []) {
    const [row] = (await bundle.list(kind, { ...call, at, limit: 1, maxText: 2000 })).items;
    if (row) return locationOf(kind, row, note);
  }
  return { view: "files", note };
}
