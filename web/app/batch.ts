import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { CallOptions, FormatId, Output, Unbale } from "../api/types.ts";
import { download } from "../views/download.ts";
import { checkbox, field, select } from "../views/fields.ts";
import { Job, toFailure, type Failure } from "../views/job.ts";
import { newPasswordIn } from "../views/new-password.ts";
import { reportView } from "../views/report.ts";
import { failureNotice, outcome, status } from "../views/status.ts";
import { onSubmit, View } from "../views/view.ts";
import { plural, size } from "../views/wording.ts";
import { engine } from "./engine.ts";
import type { Source } from "./sources.ts";

/** Browsers drop downloads that come more than about ten a second. */
const BETWEEN_DOWNLOADS_MS = 150;

/** Converts several files with one set of choices. Each succeeds or fails by itself. */
@customElement("unbale-batch")
export class Batch extends View {
  @property({ attribute: false }) sources: Source[] = [];
  @property({ attribute: false }) onClose!: () => void;
  @state() private format: FormatId = "letta";
  @state() private password = "";
  @state() private encrypt = false;
  @state() private results: (Output | Failure)[] = [];

  readonly #unbale = new Job<Unbale>(this);
  readonly #converting = new Job<void>(this);

  override connectedCallback(): void {
    super.connectedCallback();
    this.#unbale.run(engine);
  }

  async #convert(unbale: Unbale, call: CallOptions): Promise<void> {
    const options = { ...call, format: this.format, password: newPasswordIn(this) };
    const convert = async (source: Source) => {
      const bundle = await source.open(unbale, { ...call, password: this.password });
      return bundle.export(options).finally(() => void bundle.close());
    };
    this.results = [];
    for (const source of this.sources) {
      const result = await convert(source).catch(toFailure);
      if (call.signal?.aborted) return;
      this.results = [...this.results, result];
    }
  }

  protected override render(): unknown {
    const files = this.results.flatMap((result) => ("file" in result ? [result.file] : []));
    const saveAll = () => {
      files.forEach((file, i) => setTimeout(download, i * BETWEEN_DOWNLOADS_MS, file));
    };
    return html`<section class="panel sheet">
      <header class="toolbar"><h2>Convert ${plural(this.sources.length, "file")}</h2><button type="button" @click=${this.onClose}>Close</button></header>
      ${outcome(this.#unbale, "loading", (unbale) => this.#form(unbale))}${status(this.#converting, "converting")}
      <ul class="entries">${this.sources.map((source, i) => html`<li><p><strong><bdi>${source.name}</bdi></strong> <span class="muted">${source.about}</span></p>
        ${this.#result(this.results[i])}</li>`)}</ul>
      ${files.length > 0 && !this.#converting.busy ? html`<div class="toolbar">
        <p class="grow" role="status">${files.length} of ${this.sources.length} converted.</p>
        <button type="button" class="primary" @click=${saveAll}>Save all</button>
      </div>` : nothing}
    </section>`;
  }

  #form(unbale: Unbale): unknown {
    const sealed = unbale.formats.some(({ id, sealed }) => sealed && id === this.format);
    const start = onSubmit(() => {
      this.#converting.run((call) => this.#convert(unbale, call));
    });
    return html`<form class="stack" @submit=${start}>
      <div class="toolbar end fill">
        ${select("Convert to", this.format, unbale.formats.map(({ id, name }) => [id, name]), (format) => (this.format = format))}
        ${field("Password of the locked files", this.password, (password) => (this.password = password), { type: "password" })}
      </div>
      ${sealed ? nothing : checkbox("Encrypt the results", this.encrypt, (checked) => (this.encrypt = checked))}
      ${sealed || this.encrypt ? html`<unbale-new-password .unbale=${unbale}></unbale-new-password>` : nothing}
      <div class="toolbar"><button class="primary">Convert</button><span class="muted">Credentials are removed from every file.</span></div>
    </form>`;
  }

  #result(result?: Output | Failure): unknown {
    if (!result) return nothing;
    if (!("file" in result)) return failureNotice(result);
    const { file, report } = result;
    return html`<div class="toolbar">
        <p class="verdict good"><bdi>${file.name}</bdi>, ${size(file.size)}</p><button type="button" @click=${() => { download(file); }}>Save</button>
      </div>
      <details><summary>What was kept, changed and dropped</summary>${reportView(report)}</details>`;
  }
}
