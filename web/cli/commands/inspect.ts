import type { AgentSummary, Summary } from "../../api/index.ts";
import { defineCommand, eachFile } from "../command.ts";
import { openFlags, withBundle } from "../open.ts";
import { styled, type Line } from "../terminal.ts";
import { field, size, tally, warningLines } from "../views.ts";

function agentLines({ name, description, model, background, counts }: AgentSummary): Line[] {
  return [
    [styled("bold", name || "(no name)"), background ? " (works in the background)" : ""],
    ...field("Description", description),
    ...field("Model", model),
    ...field("Holds", tally(counts)),
    [],
  ];
}

function summaryLines(summary: Summary): Line[] {
  return [
    ...summary.agents.flatMap(agentLines),
    ...field("Format", [summary.format, summary.layout, summary.encrypted && "encrypted"].filter(Boolean).join(", ")),
    ...field("Size", `${size(summary.size)}, ${size(summary.unpackedSize)} unpacked`),
    ...field("Records", tally(summary.records)),
    ...field("Credentials", summary.credentials.join(", ")),
    ...field("SHA-256", summary.sha256),
    ...warningLines(summary.warnings),
  ];
}

export const inspect = defineCommand({
  summary: "Show who the agent is and what the archive holds",
  operands: ["FILE..."],
  flags: openFlags,
  examples: ["inspect agent.af", "inspect agent.af --json"],
  run: (files, flags, context) =>
    eachFile(files, context, (file) => withBundle(file, flags, context, ({ summary }) => ({ json: summary, lines: summaryLines(summary) }))),
});
