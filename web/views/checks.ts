import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Bundle, Finding, Problem, Scan, Validation } from "../api/types.ts";
import { toggled, type Editor } from "./changes.ts";
import { Job } from "./job.ts";
import { locate, type Location } from "./kinds.ts";
import { panel, recordCounts, type Analysis } from "./overview.ts";
import { plainText } from "./plain-text.ts";
import { outcome, status } from "./status.ts";
import { findingsLine, isInventory, validity } from "./verdicts.ts";
import { View } from "./view.ts";
import { number, plural } from "./wording.ts";

const AT_ONCE = 20;
const SEVERITIES = ["high", "low", "info"];

const GROUPS: Record<string, (finding: Finding) => boolean> = {
  "Secrets": (finding) => finding.class === "secret",
  "Risks": (finding) => finding.class === "risk" && !isInventory(finding),
  "Personal data": (finding) => finding.class === "personal",
  "What would run or reach out": isInventory,
};

const placeName = ({ file, path }: { file?: string; path: string }) => [file, path].filter(Boolean).join(" › ") || "the whole file";

/** The importer's verdict and the scan's findings. Each leads to its place. */
@customElement("unbale-checks")
export class Checks extends View {
  @property({ attribute: false }) bundle!: Bundle;
  @property({ attribute: false }) analysis!: Analysis;
  @property({ attribute: false }) editor?: Editor;
  @property({ attribute: false }) go!: (location: Location) => void;
  /** How many entries each list shows. */
  @state() private shown: Record<string, number> = {};

  readonly #locating = new Job<void>(this);

  protected override render(): unknown {
    return html`${status(this.#locating, "finding the place")}
      ${panel("Import", outcome(this.analysis.validation, "validating", (validation) => this.#validation(validation)))}
      ${outcome(this.analysis.scan, "scanning", (scan) => this.#scan(scan))}`;
  }

  #validation(validation: Validation): unknown {
    const { problems, problemCount, creates } = validation;
    return html`${validity(validation)}
      ${this.#list("problems", problems, (problem) => this.#problem(problem))}
      ${problemCount > problems.length ? html`<p class="muted">Only the first ${number(problems.length)} are listed.</p>` : nothing}
      <h4>An import would create</h4>${recordCounts("An import would create", creates)}`;
  }

  #scan(scan: Scan): unknown {
    const sorted = scan.findings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
    const groups = Object.entries(GROUPS).map(([title, belongs]) => ({ title, findings: sorted.filter(belongs) }));
    return panel("Findings", html`${findingsLine(scan)}
      ${groups.map(({ title, findings }) => findings.length === 0 ? nothing
        : html`<h4>${title} <span class="muted">${number(findings.length)}</span></h4>${this.#list(title, findings, (finding) => this.#finding(finding))}`)}
      ${scan.unlisted > 0 ? html`<p class="muted">And ${plural(scan.unlisted, "further finding")}, not listed.</p>` : nothing}
      ${scan.unsearched.length > 0 ? html`<h4>Not searched</h4>` : nothing}
      ${this.#list("unsearched", scan.unsearched, (part) => html`<p>${part.reason}</p>${this.#link(part, part.reason)}`)}
      <details><summary>What was checked</summary>
        <p class="muted">No scan shows that a bundle is safe. This one looked for:</p>
        <ul>${scan.checked.map((what) => html`<li>${what}</li>`)}</ul>
      </details>`);
  }

  #list<T>(name: string, items: T[], show: (item: T) => unknown): unknown {
    const shown = this.shown[name] ?? AT_ONCE;
    const more = () => (this.shown = { ...this.shown, [name]: shown + 2 * AT_ONCE });
    return html`<ul class="entries">${items.slice(0, shown).map((item) => html`<li>${show(item)}</li>`)}</ul>
      ${items.length > shown ? html`<button type="button" @click=${more}>Show more (${number(items.length - shown)} left)</button>` : nothing}`;
  }

  #problem(problem: Problem): unknown {
    return html`<p><span class="badge ${problem.mendable ? "warn" : "bad"}">${problem.mendable ? "mendable" : "blocks import"}</span> ${problem.message}</p>
      ${this.#link(problem, problem.message)}`;
  }

  #finding(finding: Finding): unknown {
    const tone = { high: "bad", low: "warn", info: "" }[finding.severity];
    return html`<p><span class="badge ${tone}">${finding.severity}</span> ${finding.reason}</p>
      ${finding.excerpt ? html`<pre class="source">${plainText(finding.excerpt)}</pre>` : nothing}
      <div class="toolbar">${this.#link(finding, finding.reason)}${this.#removal(finding)}</div>`;
  }

  #removal({ removed, removable, fingerprint }: Finding): unknown {
    const { editor } = this;
    if (removed) return html`<span class="muted">Removed on export, unless you make a backup</span>`;
    if (!editor || !removable) return nothing;
    const { redact } = editor.changes;
    const toggle = () => {
      editor.change({ redact: toggled(redact, fingerprint) });
    };
    return html`<button type="button" @click=${toggle}>${redact.includes(fingerprint) ? "Will be removed. Keep it" : "Remove"}</button>`;
  }

  #link(at: { file?: string; path: string }, reason: string): unknown {
    const follow = () => {
      this.#locating.run(async (call) => {
        this.go(await locate(this.bundle, { file: at.file, path: at.path }, `${placeName(at)}: ${reason}`, call));
      });
    };
    return html`<button type="button" class="place" @click=${follow}>${placeName(at)}</button>`;
  }
}
