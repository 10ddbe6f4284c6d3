import { html, nothing, type TemplateResult } from "lit";
import type { Receipt } from "../../api/types.ts";
import { chips } from "../../views/status.ts";
import { number } from "../../views/wording.ts";

/** What the server says that it did, beside what was expected of it. */
export function receiptView({ host, status, agentIds, counts, expected, notes, report }: Receipt): TemplateResult {
  return html`<div class="notice good stack" role="status">
    <p><strong>${host} answered ${status}.</strong></p>
    ${agentIds.map((id) => html`<p>New agent: <code>${id}</code></p>`)}
    ${notes.map((note) => html`<p>${note}</p>`)}
    ${Object.keys(counts).length === 0 ? nothing : html`<table class="facts">
      <tr><th scope="col">Records</th><th scope="col">Expected</th><th scope="col">The server counts</th></tr>
      ${Object.entries(counts).map(([kind, count]) => html`<tr><th scope="row">${kind}</th>
        <td>${expected[kind] === undefined ? "–" : number(expected[kind])}</td><td>${number(count)}</td></tr>`)}
    </table>`}
    ${report.credentials.length > 0 ? html`<p>Still to enter there:</p>${chips(report.credentials)}` : nothing}
  </div>`;
}
