import { html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { View } from "../views/view.ts";
import "./batch.ts";
import { engine } from "./engine.ts";
import { keepOffline } from "./offline.ts";
import { opening } from "./opening.ts";
import { fromText, fromTransfer, type Opened, type Source } from "./sources.ts";
import "./start.ts";
import { topBar } from "./top-bar.ts";
import "./workspace.ts";
import type { Workspace } from "./workspace.ts";

/** Takes files in, and shows the start, the opening, one agent or a batch. */
@customElement("unbale-app")
export class App extends View {
  @state() private sources: Source[] = [];
  @state() private opened?: Opened;
  @state() private dragging = false;
  @state() private takeUpdate?: () => void;

  get #workspace(): Workspace | null {
    return this.querySelector("unbale-workspace");
  }

  override connectedCallback(): void {
    super.connectedCallback();
    addEventListener("dragover", this.#drag);
    addEventListener("drop", this.#drag);
    addEventListener("dragleave", ({ relatedTarget }) => (this.dragging &&= relatedTarget !== null));
    addEventListener("paste", this.#paste);
    addEventListener("beforeunload", (event) => {
      if (this.#workspace?.unsaved) event.preventDefault();
    });
    // Neither failure matters yet: opening a file loads the module again and says why not, and the page works uninstalled.
    void engine().then(() => keepOffline((take) => (this.takeUpdate = take))).catch(() => undefined);
  }

  readonly #drag = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    this.dragging = event.type === "dragover";
    if (!this.dragging) this.#take(fromTransfer(event.dataTransfer));
  };

  readonly #paste = ({ clipboardData, target }: ClipboardEvent) => {
    if (!clipboardData || target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement) return;
    const files = fromTransfer(clipboardData);
    const text = clipboardData.getData("text/plain");
    // Text counts only at the start: later it is more likely a password that missed its field.
    this.#take(files.length === 0 && text && this.sources.length === 0 ? [fromText(text)] : files);
  };

  readonly #take = (sources: Source[]) => {
    if (sources.length > 0 && !this.#workspace?.takeToCompare(sources)) this.#replace(sources);
  };

  readonly #close = () => {
    this.#replace([]);
  };

  #replace(sources: Source[]): void {
    if (this.#workspace?.unsaved && !confirm("Your changes have not been exported. Discard them?")) return;
    void this.opened?.bundle.close();
    this.opened = undefined;
    this.sources = sources;
  }

  protected override render(): unknown {
    return html`${this.takeUpdate ? html`<aside class="update" aria-label="Update">
        A new version of Unbale is ready. <button type="button" @click=${this.takeUpdate}>Reload</button>
      </aside>` : nothing}
      ${this.opened
        ? keyed(this.opened, html`<unbale-workspace .opened=${this.opened} .onClose=${this.#close}></unbale-workspace>`)
        : html`${topBar()}<main class="centred">${this.#entrance()}</main>`}
      <div class="drop" ?hidden=${!this.dragging}>Drop to open</div>`;
  }

  #entrance(): unknown {
    const [first, second] = this.sources;
    if (second) return keyed(this.sources, html`<unbale-batch .sources=${this.sources} .onClose=${this.#close}></unbale-batch>`);
    if (!first) return html`<unbale-start .take=${this.#take}></unbale-start>`;
    return opening(first, (opened) => {
      if (this.sources[0] === first) this.opened = opened;
      else void opened.bundle.close();
    }, this.#close);
  }
}
