import type { Finding, Scan } from "../../api/index.ts";
import { defineCommand, eachFile, failed, type Result } from "../command.ts";
import { Exit, explain } from "../failure.ts";
import { oneOf, single } from "../flags.ts";
import { readText } from "../input.ts";
import { openFlags, withBundle } from "../open.ts";
import { styled, type Line } from "../terminal.ts";
import { field, number, place, tally } from "../views.ts";

const LEVELS = ["info", "low", "high", "never"] as const;
const STYLES = { info: "dim", low: "yellow", high: "red" } as const;
const LOCKED = ["password_required", "identity_required"];

type Judged = Finding & { allowed: boolean };

/** One fingerprint a line, with comments after a `#`. */
async function readAllowed(path: string | undefined): Promise<Set<string>> {
  return new Set(path === undefined ? [] : (await readText(path)).replace(/#.*/g, "").match(/\S+/g));
}

function findingLines(finding: Judged): Line[] {
  const notes = [finding.fingerprint, finding.removed && "removed from every export", finding.allowed && "allowed"];
  return [
    [styled(STYLES[finding.severity], finding.severity.padEnd(5)), styled("bold", `${finding.class} ${finding.rule}: `), finding.reason],
    [`     ${place(finding)}${finding.line ? `, line ${finding.line}` : ""}`, styled("dim", ` [${notes.filter(Boolean).join(", ")}]`)],
    ...(finding.excerpt ? [[`     ${finding.excerpt}`]] : []),
  ];
}

function judge(scan: Scan, failOn: (typeof LEVELS)[number], allowed: Set<string>): Result {
  const findings = scan.findings.map((finding) => ({ ...finding, allowed: allowed.has(finding.fingerprint) }));
  const failing = findings.some((finding) => !finding.allowed && LEVELS.indexOf(finding.severity) >= LEVELS.indexOf(failOn));
  // Findings past the listing limit cannot be judged, so they count as not searched.
  const partial = scan.unsearched.length > 0 || scan.unlisted > 0;
  const counts = Object.fromEntries(LEVELS.toReversed().map((level) => [level, findings.filter(({ severity }) => severity === level).length]));
  return {
    json: { ...scan, findings },
    lines: [
      ...findings.flatMap(findingLines),
      ...scan.unsearched.map((part) => [styled("yellow", "not searched: "), `${place(part)}: ${part.reason}`]),
      ...field("Findings", tally(counts) || "none"),
      ...field("Not listed", scan.unlisted ? number(scan.unlisted) : undefined),
      ...scan.checked.flatMap((subject, position) => field(position ? "" : "Looked for", subject)),
    ],
    status: failing ? Exit.refused : partial ? Exit.unsearched : Exit.done,
  };
}

export const scan = defineCommand({
  summary: "Search for credentials, personal data and risky content",
  operands: ["FILE..."],
  flags: {
    "fail-on": single("LEVEL", "Exit 1 on a finding of this severity or above: info, low, high (the default) or never"),
    allow: single("FILE", "Accept the findings whose fingerprints this file lists"),
    ...openFlags,
  },
  examples: ["scan agent.af", "scan uploads/* --fail-on low --allow accepted.txt"],
  async run(files, flags, context) {
    const failOn = oneOf("fail-on", flags["fail-on"] ?? "high", LEVELS);
    const allowed = await readAllowed(flags.allow);
    return eachFile(files, context, async (file) => {
      try {
        return judge(await withBundle(file, flags, context, (bundle) => bundle.scan(context.call)), failOn, allowed);
      } catch (error) {
        const refusal = explain(error);
        if (LOCKED.includes(refusal.code)) return failed(refusal, Exit.unsearched);
        throw error;
      }
    });
  },
});
