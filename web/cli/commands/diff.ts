import type { Change } from "../../api/index.ts";
import { defineCommand } from "../command.ts";
import { openFlags, withPair } from "../open.ts";
import { styled, type Line } from "../terminal.ts";
import { field, number } from "../views.ts";

const STYLES = { added: "green", removed: "red", changed: "yellow", "+": "green", "-": "red", " ": "dim" } as const;

function changeLines({ change, kind, name, lines = [] }: Change): Line[] {
  return [
    [styled(STYLES[change], change.padEnd(8)), styled("bold", kind), name && ` ${name}`],
    ...lines.map(({ op, text }) => [styled(STYLES[op], `    ${op} ${text}`)]),
  ];
}

export const diff = defineCommand({
  summary: "Show what B adds, removes and changes; the two may be in different formats",
  operands: ["A", "B"],
  flags: openFlags,
  examples: ["diff monday.af tuesday.af", "diff agent.af workspace.zip --json"],
  run: (files, flags, context) =>
    withPair(files, flags, context, async (a, b) => {
      const found = await a.diff(b, context.call);
      const lines = [...found.changes.flatMap(changeLines), ...field("Not listed", found.unlisted ? number(found.unlisted) : undefined)];
      return { json: found, lines: found.same ? [["No differences"]] : lines };
    }),
});
