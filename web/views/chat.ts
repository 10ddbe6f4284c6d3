import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import type { Bundle, Row } from "../api/types.ts";
import type { Editor } from "./changes.ts";
import { removeButton } from "./detail.ts";
import { markdown } from "./markdown.ts";
import { plainText } from "./plain-text.ts";
import "./rows.ts";
import { View } from "./view.ts";
import { capital, moment } from "./wording.ts";

/** A longer message is cut in the list and opens on its own, so that none can stall the scrolling. */
const BUBBLE_BYTES = 1500;

const speaker = ({ role = "", title }: Row) => (role === "tool" || !title ? capital(role) : title);

/** One conversation, with tool calls and thoughts folded. */
@customElement("unbale-chat")
export class Chat extends View {
  @property({ attribute: false }) bundle!: Bundle;
  @property({ attribute: false }) editor?: Editor;
  @property() conversation = "";
  /** The id of a message to start at. */
  @property() startAt?: string;
  @state() private opened?: Row;

  protected override render(): unknown {
    const query = { kind: "timeline", conversation: this.conversation, maxText: BUBBLE_BYTES };
    return html`<unbale-rows label="Messages" .bundle=${this.bundle} .query=${query} .startAt=${this.startAt}
        .show=${(row: Row) => this.#message(row)}></unbale-rows>
      ${this.opened ? html`<dialog aria-label="Message" @close=${() => (this.opened = undefined)}>
        <button type="button" class="quiet" @click=${() => this.querySelector("dialog")?.close()}>← Back to the conversation</button>
        <unbale-detail .bundle=${this.bundle} .kind=${"timeline"} .row=${this.opened} .editor=${this.editor}></unbale-detail>
      </dialog>` : nothing}`;
  }

  protected override updated(): void {
    this.querySelector<HTMLDialogElement>("dialog:not([open])")?.showModal();
  }

  #message(row: Row): unknown {
    const folded = (summary: unknown, ...texts: (string | undefined)[]) =>
      html`<details><summary>${summary}</summary>${texts.map((text) => (text ? html`<pre class="source">${plainText(text)}</pre>` : nothing))}</details>`;
    const text = this.editor?.changes.text[row.id]?.slice(0, BUBBLE_BYTES) ?? row.text;
    const body = row.role === "tool"
      ? folded(html`Called <code>${row.title}</code>`, row.detail, text)
      : html`${row.detail ? folded("Thought", row.detail) : nothing}${guard([text], () => markdown(text))}`;
    return html`<div class="message" data-role=${row.role ?? ""} aria-current=${row.id === this.startAt}
      ?data-removed=${this.editor?.changes.remove.includes(row.id)}>
      <div class="byline">
        <bdi>${speaker(row)}</bdi><time>${moment(row.time)}</time>
        <span class="actions"><button type="button" @click=${() => (this.opened = row)}>Open</button>${removeButton(row, this.editor)}</span>
      </div>
      <div class="bubble">${body}${row.truncated ? html`<button type="button" @click=${() => (this.opened = row)}>Show all</button>` : nothing}</div>
    </div>`;
  }
}
