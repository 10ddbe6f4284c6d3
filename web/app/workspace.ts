import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { Character } from "../api/types.ts";
import type { Changes, Editor } from "../views/changes.ts";
import "../views/inspector.ts";
import type { ExtraView, Inspector } from "../views/inspector.ts";
import { Job } from "../views/job.ts";
import { View } from "../views/view.ts";
import "./character/form.ts";
import "./compare.ts";
import type { Compare } from "./compare.ts";
import "./export/export.ts";
import { History } from "./history.ts";
import type { Opened, Source } from "./sources.ts";
import { topBar } from "./top-bar.ts";

/** One open agent, with the user's changes to it. */
@customElement("unbale-workspace")
export class Workspace extends View {
  @property({ attribute: false }) opened!: Opened;
  @property({ attribute: false }) onClose!: () => void;

  readonly #history = new History();
  readonly #character = new Job<Character | undefined>(this);

  get unsaved(): boolean {
    return this.#history.unsaved;
  }

  /** A file that is dropped on the comparison is its second side. */
  takeToCompare([source]: Source[]): boolean {
    const compare = this.querySelector<Compare>(":not([hidden]) > unbale-compare");
    compare?.take(source);
    return compare !== null;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    addEventListener("keydown", this.#shortcut);
    this.#character.run((call) => this.opened.bundle.character(call));
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    removeEventListener("keydown", this.#shortcut);
  }

  protected override firstUpdated(): void {
    void this.#inspector?.updateComplete.then(() => this.querySelector("h2")?.focus());
  }

  get #inspector(): Inspector | null {
    return this.querySelector("unbale-inspector");
  }

  /** Within a text field the keys stay the browser's own. */
  readonly #shortcut = (event: KeyboardEvent) => {
    if (event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement) return;
    if (event.key === "/") this.querySelector<HTMLElement>("[type=search]")?.focus();
    else if (event.key.toLowerCase() === "z" && (event.ctrlKey || event.metaKey)) this.#travel(event.shiftKey ? "redo" : "undo");
    else return;
    event.preventDefault();
  };

  #travel(direction: "undo" | "redo"): void {
    this.#history[direction]();
    this.requestUpdate();
  }

  protected override render(): unknown {
    const { opened } = this;
    const history = this.#history;
    const character = this.#character.value;
    const editor: Editor = {
      changes: history.present,
      change: (change, typing) => {
        history.change(change, typing);
        this.requestUpdate();
      },
      editInstructions: character && (() => this.#inspector?.go({ view: "character" })),
    };
    const saved = (changes: Changes) => {
      history.markSaved(changes);
      this.requestUpdate();
    };
    const extras: ExtraView[] = [
      { view: "compare", render: () => html`<unbale-compare .opened=${opened}></unbale-compare>` },
      { view: "export", render: (active) => html`<unbale-export .opened=${opened} .changes=${history.present} .active=${active} .onSaved=${saved}></unbale-export>` },
    ];
    if (character) {
      extras.unshift({ view: "character", render: () => html`<unbale-character .unbale=${opened.unbale} .original=${character} .editor=${editor}></unbale-character>` });
    }
    return html`${topBar(html`<p class="file"><bdi>${opened.name}</bdi> ${history.unsaved ? html`<span class="badge warn">edited</span>` : nothing}</p>
        ${history.canUndo || history.canRedo ? html`
          <button type="button" class="quiet" ?disabled=${!history.canUndo} @click=${() => { this.#travel("undo"); }}>Undo</button>
          <button type="button" class="quiet" ?disabled=${!history.canRedo} @click=${() => { this.#travel("redo"); }}>Redo</button>` : nothing}
        <button type="button" @click=${this.onClose}>Close</button>
        <button type="button" class="primary" @click=${() => this.#inspector?.go({ view: "export" })}>Export…</button>`)}
      <main><unbale-inspector .bundle=${opened.bundle} .formats=${opened.unbale.formats} .editor=${editor} .extras=${extras}></unbale-inspector></main>`;
  }
}
