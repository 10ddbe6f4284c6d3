// Loaded only when a visitor opens a card up.
import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import styleText from "unbale:expanded-styles";
import type { Bundle, Unbale } from "../api/types.ts";
import "../views/inspector.ts";
import type { ExtraView } from "../views/inspector.ts";
import { Job } from "../views/job.ts";
import { status } from "../views/status.ts";
import { View } from "../views/view.ts";
import "./convert.ts";
import { engine } from "./engine.ts";
import type { Subject } from "./subject.ts";

const styles = new CSSStyleSheet();
styles.replaceSync(styleText);

export function addStyles(root: ShadowRoot): void {
  if (!root.adoptedStyleSheets.includes(styles)) root.adoptedStyleSheets = [...root.adoptedStyleSheets, styles];
}

/** The page's own views of a bundle, in a dialog so that the host page does not move. The bundle is open only as long as it is. */
@customElement("unbale-expanded")
export class Expanded extends View {
  @property({ attribute: false }) subject!: Subject;
  @property({ attribute: false }) onClose!: () => void;
  @property() view = "overview";

  readonly #opened = new Job<{ unbale: Unbale; bundle: Bundle }>(this);

  protected override firstUpdated(): void {
    this.querySelector("dialog")?.showModal();
    this.#opened.run(async (call) => ({ unbale: await engine(), bundle: await this.subject.open(call) }));
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    void this.#opened.value?.bundle.close();
    this.onClose();
  }

  protected override render(): unknown {
    const { unbale, bundle } = this.#opened.value ?? {};
    const extras: ExtraView[] = [{ view: "convert", render: () => html`<unbale-convert .unbale=${unbale} .bundle=${bundle}></unbale-convert>` }];
    return html`<dialog class="expanded" part="dialog" aria-label="Bundle" @close=${this.onClose}>
      <div class="toolbar"><button type="button" @click=${() => this.querySelector("dialog")?.close()}>Close</button></div>
      ${status(this.#opened, "opening")}
      ${bundle ? html`<unbale-inspector .bundle=${bundle} .formats=${unbale?.formats} .extras=${extras} start=${this.view}></unbale-inspector>` : nothing}
    </dialog>`;
  }
}
