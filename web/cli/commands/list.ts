import type { ListKind, Row } from "../../api/index.ts";
import { defineCommand } from "../command.ts";
import { single, toggle, wholeNumber } from "../flags.ts";
import { openFlags, withBundle } from "../open.ts";
import { styled, type Line } from "../terminal.ts";
import { number } from "../views.ts";

const EXCERPT_BYTES = 200;

function rowLines({ id, title, role, time, text, truncated }: Row): Line[] {
  const body = text ? `${text}${truncated ? "…" : ""}`.split(/\r?\n/) : [];
  return [[styled("bold", title), styled("dim", `  ${[role, time, `id ${id}`].filter(Boolean).join(", ")}`)], ...body.map((line) => [`    ${line}`])];
}

export const list = defineCommand({
  summary: "List the items of one kind, such as memories, messages, people, skills or files",
  operands: ["KIND", "FILE"],
  flags: {
    search: single("TEXT", "Only the items that hold this text"),
    agent: single("NAME", "Only this agent's: its name, or its position from 0"),
    conversation: single("ID", "Only this conversation's"),
    offset: single("N", "Skip this many"),
    count: single("N", "Show this many; 100 by default, 1,000 at most"),
    whole: toggle("Do not shorten the texts"),
    ...openFlags,
  },
  examples: ["list memories agent.af", "list messages agent.af --search invoice --whole"],
  run: ([kind, file = ""], flags, context) =>
    withBundle(file, flags, context, async (bundle) => {
      const page = await bundle.list(kind as ListKind, {
        ...context.call,
        search: flags.search,
        agent: flags.agent,
        conversation: flags.conversation,
        offset: wholeNumber("offset", flags.offset),
        limit: wholeNumber("count", flags.count),
        maxText: flags.whole || flags.json ? undefined : EXCERPT_BYTES,
      });
      return { json: page, lines: [...page.items.flatMap(rowLines), [`${number(page.items.length)} of ${number(page.total)}`]] };
    }),
});
