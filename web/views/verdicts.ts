// A validation and a scan, each in one line.
import { html, type TemplateResult } from "lit";
import type { Finding, Scan, Validation } from "../api/types.ts";
import { warnings } from "./status.ts";
import { plural } from "./wording.ts";

export function validity(validation: Validation): TemplateResult {
  const mendable = validation.problems.every((problem) => problem.mendable);
  const [tone, words] = validation.valid
    ? ["good", "Valid: its importer takes it as it is."]
    : [mendable ? "warn" : "bad", `${plural(validation.problemCount, "problem")} for its importer.${mendable ? " Exporting mends that." : ""}`];
  return html`<p class="verdict ${tone}">${words}</p>${warnings(validation.warnings)}`;
}

/** A finding that only lists what would run is no cause for alarm. */
export const isInventory = (finding: Finding): boolean => finding.class === "risk" && finding.severity === "info";

export function findingsLine({ findings, unsearched }: Scan): TemplateResult {
  const count = (severity: Finding["severity"]) => findings.filter((finding) => finding.severity === severity).length;
  const [high, low] = [count("high"), count("low")];
  const parts = [
    high > 0 && plural(high, "serious finding"),
    low > 0 && plural(low, "finding worth a look", "findings worth a look"),
    unsearched.length > 0 && `${plural(unsearched.length, "part")} not searched`,
  ].filter(Boolean);
  return html`<p class="verdict ${high > 0 ? "bad" : parts.length > 0 ? "warn" : "good"}">${parts.join(", ") || "Nothing found by the checks that ran"}.</p>`;
}
