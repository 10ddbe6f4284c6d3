import { html, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { pager } from "./fields.ts";
import { indent, isDenseJson } from "./indent.ts";
import { markdown } from "./markdown.ts";
import { firstMatch, plainText } from "./plain-text.ts";
import { View } from "./view.ts";

/** What a browser lays out well within a frame or two. */
const PART_LENGTH = 16_000;

/** Moves a cut to the start of a line if one is near, and never into a surrogate pair. */
function cutAt(text: string, position: number): number {
  if (position === 0 || position >= text.length) return position;
  const line = text.slice(position, position + 1000).indexOf("\n");
  return line >= 0 ? position + line + 1 : position + Number(/[\uDC00-\uDFFF]/.test(text.charAt(position)));
}

/** A text of any length, one part at a time, rendered or as its source. */
@customElement("unbale-text")
export class TextView extends View {
  @property() text = "";
  @property() search = "";
  /** Whether it can be read as Markdown. */
  @property({ type: Boolean }) prose = false;
  @state() private source = false;
  @state() private position = 0;

  #indentable = false;
  #shown = "";

  protected override willUpdate(changed: PropertyValues): void {
    // Only the source can show a search's matches.
    if (changed.has("search")) this.source = this.search !== "";
    if (!["text", "search", "source"].some((name) => changed.has(name))) return;
    this.#indentable = !this.prose && isDenseJson(this.text);
    this.#shown = this.#indentable && !this.source ? indent(this.text) : this.text;
    if (changed.has("text") || this.#indentable) this.position = Math.floor(firstMatch(this.#shown, this.search) / PART_LENGTH);
  }

  protected override render(): unknown {
    const { position } = this;
    const text = this.#shown;
    const parts = Math.ceil(text.length / PART_LENGTH);
    const part = text.slice(cutAt(text, position * PART_LENGTH), cutAt(text, (position + 1) * PART_LENGTH));
    const mode = (name: string, source: boolean) =>
      html`<button type="button" aria-pressed=${this.source === source} @click=${() => (this.source = source)}>${name}</button>`;
    return html`<div class="toolbar">
        ${this.prose || this.#indentable ? html`<div class="segments">${mode(this.prose ? "Rendered" : "Indented", false)}${mode("Source", true)}</div>` : nothing}
        ${pager("Part", position, parts, (to) => (this.position = to), (i) => `${i + 1} of ${parts}`)}
      </div>
      ${this.prose && !this.source ? guard([part], () => markdown(part)) : html`<pre class="source">${plainText(part, this.search)}</pre>`}`;
  }
}
