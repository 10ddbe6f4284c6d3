import { html, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import type { Bundle, CallOptions, ExportOptions, ListKind } from "../../api/types.ts";
import "../../views/browse.ts";
import { Job } from "../../views/job.ts";
import { KINDS } from "../../views/kinds.ts";
import { status } from "../../views/status.ts";
import { View } from "../../views/view.ts";
import { capital, number } from "../../views/wording.ts";
import type { Opened } from "../sources.ts";

interface Copy {
  bundle: Bundle;
  totals: [ListKind, number][];
}

/** The text that a shared copy would hold. It is read back from a real export, so it cannot differ from the saved one. */
@customElement("unbale-remaining")
export class Remaining extends View {
  @property({ attribute: false }) opened!: Opened;
  @property({ attribute: false }) options!: ExportOptions;
  @state() private kind?: ListKind;

  readonly #copy = new Job<Copy>(this);
  #held?: Bundle;

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (!changed.has("options")) return;
    this.#release();
    this.#copy.run((call) => this.#readBack(call));
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#release();
  }

  #release(): void {
    this.#copy.reset();
    void this.#held?.close();
  }

  async #readBack(call: CallOptions): Promise<Copy> {
    const { opened: { unbale, bundle: source }, options } = this;
    const password = unbale.formats.some(({ id, sealed }) => sealed && id === options.format) ? await unbale.passphrase() : undefined;
    const { file } = await source.export({ ...options, ...call, password });
    const bundle = (this.#held = await unbale.open(file, { ...call, password }));
    const totals = await Promise.all(KINDS.map(async (kind): Promise<[ListKind, number]> =>
      [kind, (await bundle.list(kind, { ...call, limit: 1, maxText: 1 })).total]));
    return { bundle, totals: totals.filter(([, total]) => total > 0) };
  }

  protected override render(): unknown {
    const { bundle, totals = [] } = this.#copy.value ?? {};
    const shown = (totals.find(([kind]) => kind === this.kind) ?? totals[0])?.[0];
    return html`<p><strong>Read what others will get.</strong> <span class="muted">A persona can still tell of you.</span></p>
      ${status(this.#copy, "preparing")}
      <div class="segments">${totals.map(([kind, total]) =>
        html`<button type="button" aria-pressed=${kind === shown} @click=${() => (this.kind = kind)}>${capital(kind)} ${number(total)}</button>`)}</div>
      ${shown ? keyed(shown, html`<unbale-browse .bundle=${bundle} .kind=${shown}></unbale-browse>`) : nothing}`;
  }
}
