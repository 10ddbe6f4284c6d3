// A validation and a scan, each in one line.
import { html, type TemplateResult } from "lit";
import type { Finding, Scan, Validation } from "../api/types.ts";
import { warnings } from "./status.ts";
import { plural } from "./wording.ts";

export interface Verdict {
  tone: "good" | "warn" | "bad";
  words: string;
}

export const verdictLine = ({ tone, words }: Verdict): TemplateResult => html`<p class="verdict ${tone}">${words}</p>`;

export function validityVerdict({ valid, problems, problemCount }: Validation): Verdict {
  if (valid) return { tone: "good", words: "Valid by its importer’s rules." };
  const words = `${plural(problemCount, "problem")} for its importer.`;
  return problems.every(({ mendable }) => mendable) ? { tone: "warn", words: `${words} Unbale mends that when it saves a copy.` } : { tone: "bad", words };
}

export function validity(validation: Validation): TemplateResult {
  return html`${verdictLine(validityVerdict(validation))}${warnings(validation.warnings)}`;
}

/** A finding that only lists what would run is no cause for alarm. */
export const isInventory = (finding: Finding): boolean => finding.class === "risk" && finding.severity === "info";

export function findingsVerdict({ findings, unsearched }: Scan): Verdict {
  const count = (severity: Finding["severity"]) => findings.filter((finding) => finding.severity === severity).length;
  const [high, low] = [count("high"), count("low")];
  const parts = [
    high > 0 && plural(high, "serious finding"),
    low > 0 && plural(low, "finding worth a look", "findings worth a look"),
    unsearched.length > 0 && `${plural(unsearched.length, "part")} not searched`,
  ].filter(Boolean);
  if (parts.length === 0) return { tone: "good", words: "Nothing found by the checks that ran." };
  return { tone: high > 0 ? "bad" : "warn", words: `${parts.join(", ")}.` };
}

export const findingsLine = (scan: Scan): TemplateResult => verdictLine(findingsVerdict(scan));
