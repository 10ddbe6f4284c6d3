import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Change, Diff } from "../api/types.ts";
import { pager } from "../views/fields.ts";
import { Job } from "../views/job.ts";
import { plainText } from "../views/plain-text.ts";
import { outcome } from "../views/status.ts";
import { View } from "../views/view.ts";
import { capital, COUNTED, formatName, number, plural, size } from "../views/wording.ts";
import { opening } from "./opening.ts";
import { pickers } from "./pickers.ts";
import type { Opened, Source } from "./sources.ts";

const CHANGES_AT_ONCE = 20;
const MOST_CHARACTERS = 20_000;
const TONES = { added: "good", removed: "bad", changed: "warn" };

function facts({ unbale, bundle: { summary } }: Opened): Record<string, string> {
  const { agents } = summary;
  return {
    Agent: agents.map(({ name }) => name).join(", "),
    Format: formatName(unbale.formats, summary.format),
    Size: size(summary.size),
    ...Object.fromEntries(COUNTED.map((kind) => [capital(kind), number(agents.reduce((sum, { counts }) => sum + counts[kind], 0))])),
  };
}

/** Runs of lines that are the same on both sides, or differ. */
function hunks(lines: NonNullable<Change["lines"]>): { same: boolean; before: string; after: string }[] {
  const runs: ReturnType<typeof hunks> = [];
  let room = MOST_CHARACTERS;
  for (const { op, text } of lines) {
    let run = runs.at(-1);
    if (run?.same !== (op === " ")) runs.push((run = { same: op === " ", before: "", after: "" }));
    const line = text.length > room ? `${text.slice(0, room)} … (cut here)` : `${text}\n`;
    if (op !== "+") run.before += line;
    if (op !== "-") run.after += line;
    if ((room -= text.length + 1) < 0) break;
  }
  return runs;
}

function changeView({ kind, change, name, lines = [] }: Change): unknown {
  return html`<li><p><span class="badge ${TONES[change]}">${change}</span> <span class="muted">${capital(kind)}</span> <bdi>${name}</bdi></p>
    <div class="sides">${hunks(lines).map(({ same, before, after }) => same
      ? html`<pre>${plainText(before)}</pre><pre aria-hidden="true">${plainText(after)}</pre>`
      : html`<pre><del>${plainText(before)}</del></pre><pre><ins>${plainText(after)}</ins></pre>`)}</div></li>`;
}

/** The open bundle beside a second one. */
@customElement("unbale-compare")
export class Compare extends View {
  @property({ attribute: false }) opened!: Opened;
  @state() private source?: Source;
  @state() private other?: Opened;
  @state() private page = 0;

  readonly #diff = new Job<Diff>(this);

  take(source?: Source): void {
    this.#diff.reset();
    void this.other?.bundle.close();
    Object.assign(this, { source, other: undefined, page: 0 });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.take();
  }

  protected override render(): unknown {
    const { source, other } = this;
    const forget = () => {
      this.take();
    };
    if (other) return html`${this.#table(other)}<p><button type="button" @click=${forget}>Compare with another</button></p>
      ${outcome(this.#diff, "comparing", (diff) => this.#changes(diff))}`;
    if (source) return opening(source, this.#compare, forget);
    return html`<div class="landing">
      <p><strong>Drop a second file here</strong>, in any format, to see what differs</p>
      <div class="toolbar">${pickers(([picked]) => { this.take(picked); }, false)}</div>
    </div>`;
  }

  readonly #compare = (other: Opened) => {
    this.other = other;
    this.#diff.run((call) => this.opened.bundle.diff(other.bundle, call));
  };

  #table(other: Opened): unknown {
    const after = facts(other);
    return html`<div class="panel"><table class="facts">
      <tr><th scope="col">File</th><th scope="col">${this.opened.name}</th><th scope="col">${other.name}</th></tr>
      ${Object.entries(facts(this.opened)).map(([label, before]) =>
        html`<tr ?data-differs=${before !== after[label]}><th scope="row">${label}</th><td>${before}</td><td>${after[label]}</td></tr>`)}
    </table></div>`;
  }

  #changes({ same, changes, unlisted }: Diff): unknown {
    if (same) return html`<p class="verdict good" role="status">The two hold the same.</p>`;
    const pages = Math.ceil(changes.length / CHANGES_AT_ONCE);
    return html`<section class="panel">
      <h3>${plural(changes.length + unlisted, "difference")} in the files as they were opened</h3>
      ${pager("Page", this.page, pages, (page) => (this.page = page), (page) => `${page + 1} of ${pages}`)}
      <ul class="entries">${changes.slice(this.page * CHANGES_AT_ONCE, (this.page + 1) * CHANGES_AT_ONCE).map(changeView)}</ul>
      ${unlisted > 0 ? html`<p class="muted">${number(unlisted)} of them are not listed.</p>` : nothing}
    </section>`;
  }
}
