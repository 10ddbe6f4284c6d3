import { html, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import type { ExportOptions, FormatInfo, Output, Plan, Row } from "../../api/types.ts";
import { withChanges, type Changes } from "../../views/changes.ts";
import { download } from "../../views/download.ts";
import { cards } from "../../views/fields.ts";
import { Job } from "../../views/job.ts";
import { reportView } from "../../views/report.ts";
import { status, warnings } from "../../views/status.ts";
import { onSubmit, View } from "../../views/view.ts";
import { size } from "../../views/wording.ts";
import type { Opened } from "../sources.ts";
import { advanced, BY_FORMAT, filters, parts, type Choices } from "./parts.ts";
import "./protection.ts";
import type { Protection } from "./protection.ts";
import { PRESETS, PURPOSES, type Purpose } from "./purposes.ts";
import "./remaining.ts";
import "./send.ts";

const MOST_PEOPLE = 200;

/** From what the user wants to a saved or sent file, with the report in sight all the way. */
@customElement("unbale-export")
export class Export extends View {
  @property({ attribute: false }) opened!: Opened;
  @property({ attribute: false }) changes!: Changes;
  @property({ attribute: false }) onSaved!: (changes: Changes) => void;
  /** Nothing is planned while another view is shown. */
  @property({ type: Boolean }) active = false;
  @state() private purpose?: Purpose;
  @state() private chosen: ExportOptions = {};
  @state() private sending = false;

  readonly #plan = new Job<Plan>(this);
  readonly #saving = new Job<Output>(this);
  readonly #extras = new Job<{ people: Row[]; logs: number }>(this);
  /** Those given to copies that were not for sharing. */
  readonly #privatePasswords = new Set<string | undefined>();
  #options: ExportOptions = {};

  override connectedCallback(): void {
    super.connectedCallback();
    const { bundle } = this.opened;
    this.#extras.run(async (call) => ({
      people: (await bundle.list("people", { ...call, limit: MOST_PEOPLE, maxText: 100 })).items,
      logs: (await bundle.list("logs", { ...call, limit: 1, maxText: 1 })).total,
    }));
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (!this.purpose || !this.active || !["changes", "chosen", "active"].some((name) => changed.has(name))) return;
    const { bundle } = this.opened;
    const options = withChanges({ ...PRESETS[this.purpose], ...this.chosen }, this.changes, bundle.summary);
    if (JSON.stringify(options) === JSON.stringify(this.#options)) return;
    this.#options = options;
    this.#saving.reset();
    this.#plan.run((call) => bundle.plan({ ...options, ...call }));
  }

  /** Each purpose starts from its own safe defaults. */
  readonly #choosePurpose = (purpose: Purpose) => {
    const own = this.opened.bundle.summary.format;
    const formats = { share: own === "eliza" ? "character" : own, move: own === "eliza" ? "letta" : "eliza", backup: own } as const;
    this.purpose = purpose;
    this.chosen = { format: formats[purpose] };
  };

  protected override render(): unknown {
    const format = this.opened.unbale.formats.find(({ id }) => id === this.chosen.format);
    return html`${cards("What do you want to do?", this.purpose, PURPOSES, this.#choosePurpose)}
      ${format ? html`<div class="columns">
        <div class="stack">${this.#contents(format)}</div>${this.#report()}
        <div class="stack">${this.#saveForm(format)}${this.#send()}</div>
      </div>` : nothing}`;
  }

  #contents(format: FormatInfo): unknown {
    const { opened } = this;
    const { people = [], logs = 0 } = this.#extras.value ?? {};
    const options = this.#options;
    const set = (change: ExportOptions) => {
      this.chosen = { ...this.chosen, ...change };
    };
    const choices: Choices = { summary: opened.bundle.summary, options, set };
    const formats = opened.unbale.formats.map(({ id, name, extension }) => ({ id, name, description: extension }));
    return html`<div class="panel">
      ${cards("Format", format.id, formats, (id) => { set({ ...BY_FORMAT, format: id }); })}
      <p class="muted">${format.description}</p>
      ${parts(choices, logs)}<div>${filters(choices, people)}${advanced(choices)}</div>
    </div>
    ${options.public ? html`<unbale-remaining class="panel" .opened=${opened} .options=${options}></unbale-remaining>` : nothing}`;
  }

  #saveForm(format: FormatInfo): unknown {
    const { opened, purpose } = this;
    // Keyed, so that a password that was typed for one purpose never serves another.
    return html`<form class="panel" novalidate @submit=${onSubmit(this.#save)}>
      ${keyed(purpose, html`<unbale-protection class="stack" .unbale=${opened.unbale} .sealed=${format.sealed} .required=${purpose === "backup"}
        .forbidden=${purpose === "share" ? [opened.key.password, ...this.#privatePasswords] : []}></unbale-protection>`)}
      <div class="toolbar">
        <button class="primary" ?disabled=${this.#plan.failure !== undefined}>Save file</button>
        <button type="button" aria-expanded=${this.sending} @click=${this.#toggleSending}>Send to a server…</button>
      </div>
      ${status(this.#saving, "writing", { retry: false })}${this.#saving.value ? this.#saved(this.#saving.value, format) : nothing}
    </form>`;
  }

  readonly #protection = () => {
    const protection = this.querySelector<Protection>("unbale-protection")?.confirmed();
    if (this.purpose !== "share") this.#privatePasswords.add(protection?.password);
    return protection;
  };

  readonly #save = () => {
    const protection = this.#protection();
    if (!protection) return;
    const { changes } = this;
    this.#saving.reset();
    this.#saving.run(async (call) => {
      const output = await this.opened.bundle.export({ ...this.#options, ...protection, ...call });
      download(output.file);
      this.onSaved(changes);
      return output;
    });
  };

  #saved({ file, report }: Output, { steps }: FormatInfo): unknown {
    // Some are known only once the file is packed, such as its size against an importer's limit.
    const late = report.warnings.filter((warning) => !this.#plan.value?.report.warnings.includes(warning));
    return html`${warnings(late)}<div class="notice good stack" role="status">
      <p><strong>Saved <bdi>${file.name}</bdi></strong>, ${size(file.size)}. To finish at the destination:</p>
      <ol>
        ${file.name.endsWith(".age") ? html`<li>Decrypt it first: open it here, or with the <code>age</code> program.</li>` : nothing}
        ${steps.map((step) => html`<li>${step}</li>`)}
        ${report.credentials.length > 0 ? html`<li>Enter these credentials: <code>${report.credentials.join(", ")}</code></li>` : nothing}
      </ol>
    </div>`;
  }

  readonly #toggleSending = async () => {
    this.sending = !this.sending;
    await this.updateComplete;
    this.querySelector<HTMLElement>("unbale-send select")?.focus();
  };

  /** It is hidden and never removed, or an upload would end without a word. */
  #send(): unknown {
    const { changes } = this;
    return html`<unbale-send class="panel" ?hidden=${!this.sending} .bundle=${this.opened.bundle} .options=${this.#options} .protection=${this.#protection}
      .onSent=${() => { this.onSaved(changes); }}></unbale-send>`;
  }

  #report(): unknown {
    const plan = this.#plan.value;
    return html`<section class="panel plan" aria-label="Report" aria-busy=${this.#plan.busy}>
      <h3>What the file will hold</h3>${status(this.#plan, "planning")}
      ${plan ? html`<p><code>${plan.fileName}</code> <span class="muted">${size(plan.unpackedSize)} before compression</span></p>${reportView(plan.report)}` : nothing}
    </section>`;
  }
}
