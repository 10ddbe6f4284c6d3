import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { Job } from "../views/job.ts";
import { valueOf, View } from "../views/view.ts";
import { engine } from "./engine.ts";
import { pickers } from "./pickers.ts";
import "./pull.ts";
import { SAMPLES } from "./samples/samples.ts";
import type { Source } from "./sources.ts";

const fromTemplate = (name: string): Source => ({ name: `New ${name} agent`, open: (unbale) => unbale.template(name) });

/** The first screen. Nothing on it waits for the module. */
@customElement("unbale-start")
export class Start extends View {
  @property({ attribute: false }) take!: (sources: Source[]) => void;
  @state() private pulling = false;

  readonly #templates = new Job<string[]>(this);

  override connectedCallback(): void {
    super.connectedCallback();
    this.#templates.run(async () => (await engine()).templates.filter((name) => name !== "blank"));
  }

  protected override render(): unknown {
    const { take } = this;
    const button = (label: string, source: () => Source) => html`<button type="button" @click=${() => { take([source()]); }}>${label}</button>`;
    return html`<h2>Open any AI agent’s archive</h2>
      <p class="lead muted">See what is in it, take out what is private, and move it to another platform.</p>
      <div class="landing">
        <p><strong>Drop or paste a file or a folder</strong></p>
        <div class="toolbar">${pickers(take, true)}</div>
        <p class="muted">Nothing is uploaded: the work happens inside this page, so it works with the network off.</p>
      </div>
      <div class="ways">
        <h3>Try a sample</h3>
        <div class="toolbar">${SAMPLES.map(({ label, source }) => button(label, source))}</div>
        <h3>Or begin with</h3>
        <div class="toolbar">
          ${button("A blank agent", () => fromTemplate("blank"))}
          <select aria-label="An aistack template" ?disabled=${!this.#templates.value} @change=${(event: Event) => { take([fromTemplate(valueOf(event))]); }}>
            <option value="">An aistack template</option>
            ${this.#templates.value?.map((name) => html`<option>${name}</option>`)}
          </select>
          <button type="button" aria-expanded=${this.pulling} @click=${() => (this.pulling = !this.pulling)}>Open from a server</button>
        </div>
      </div>
      ${this.pulling ? html`<unbale-pull class="panel" .take=${take}></unbale-pull>` : nothing}`;
  }
}
