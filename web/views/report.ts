import { html, nothing, type TemplateResult } from "lit";
import type { Report, ReportItem } from "../api/types.ts";
import { shareBar } from "./charts.ts";
import { chips, warnings } from "./status.ts";
import { capital, number } from "./wording.ts";

const OUTCOMES = [["dropped", "bad"], ["changed", "warn"], ["kept", "good"]] as const;
const NAMES_IN_SIGHT = 6;

/** Ids and links outnumber everything else and mean nothing elsewhere, so they are listed but kept out of the picture. */
export const isBookkeeping = ({ kind }: ReportItem): boolean => kind === "bookkeeping";

function folded(label: string, names: string[]): unknown {
  return names.length > 0 ? html`<details class="muted"><summary>${label}</summary><code>${names.join(", ")}</code></details>` : nothing;
}

function entry({ kind, count, reason, names = [], paths = [] }: ReportItem): TemplateResult {
  const more = names.slice(NAMES_IN_SIGHT);
  return html`<li><p><strong>${capital(kind)}</strong> <span class="badge">${number(count)}</span> <span class="muted">${reason}</span></p>
    ${names.length > 0 ? html`<p><code>${names.slice(0, NAMES_IN_SIGHT).join(", ")}</code></p>` : nothing}
    ${folded(`${number(more.length)} more`, more)}${folded("Where", paths)}</li>`;
}

function group(label: string, tone: string, items: ReportItem[], open = true): unknown {
  if (items.length === 0) return nothing;
  return html`<details ?open=${open}><summary class="verdict ${tone}">${label}</summary><ul class="entries" aria-label=${label}>${items.map(entry)}</ul></details>`;
}

/** What an export keeps, changes and drops. Losses come first. */
export function reportView(report: Report): TemplateResult {
  const groups = OUTCOMES.map(([outcome, tone]) => {
    const items = report.items.filter((item) => item.outcome === outcome && !isBookkeeping(item));
    const amount = items.reduce((sum, { count }) => sum + count, 0);
    return { label: capital(outcome), tone, items, amount, text: number(amount) };
  });
  return html`<div class="report">
    ${shareBar(groups.toReversed())}${warnings(report.warnings)}
    ${report.credentials.length > 0 ? html`<p><strong>Enter again at the destination</strong></p>${chips(report.credentials)}` : nothing}
    ${groups.map(({ label, tone, items }) => group(label, tone, items))}
    ${group("The source’s own bookkeeping", "tone-rest", report.items.filter(isBookkeeping), false)}
  </div>`;
}
