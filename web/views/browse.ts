import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import type { Bundle, ListKind, Row } from "../api/types.ts";
import type { Editor } from "./changes.ts";
import "./chat.ts";
import { facts, removeButton } from "./detail.ts";
import { kindName, titleOf } from "./kinds.ts";
import { plainText } from "./plain-text.ts";
import "./rows.ts";
import { View } from "./view.ts";
import { capital } from "./wording.ts";

const SNIPPET_BYTES = 160;

/** A list beside the chosen row. Where there is room for just one of them, they take turns. */
@customElement("unbale-browse")
export class Browse extends View {
  @property({ attribute: false }) bundle!: Bundle;
  @property({ attribute: false }) kind!: ListKind;
  @property({ attribute: false }) agent?: number;
  @property({ attribute: false }) editor?: Editor;
  /** The row to start at; among conversations, it may be a message. */
  @property({ attribute: false }) target?: Row;
  /** Shows a search result among its neighbours. */
  @property({ attribute: false }) onReveal?: (row: Row) => void;
  @property() search = "";
  @state() private chosen?: Row;
  @state() private reading = false;
  /** A list of one is not worth its room. */
  @state() private single = false;

  override connectedCallback(): void {
    super.connectedCallback();
    this.reading = this.target !== undefined;
  }

  protected override render(): unknown {
    const { kind, agent, search, chosen, target } = this;
    return html`<div class="split" ?data-reading=${this.reading} ?data-single=${this.single}>
      <unbale-rows label=${capital(kindName(kind))} .bundle=${this.bundle} .query=${{ kind, agent, search, maxText: SNIPPET_BYTES }}
        .startAt=${target?.conversation ?? target?.id} .show=${(row: Row) => this.#row(row)}
        .onFirstRow=${this.#start}></unbale-rows>
      <div class="pane" role="group" aria-label="Chosen item" tabindex="0">
        <button type="button" class="back quiet" @click=${() => { void this.#turnTo(false); }}>← All ${kindName(kind)}</button>
        ${chosen ? keyed(chosen.id, this.#pane(chosen)) : nothing}
      </div>
    </div>`;
  }

  readonly #start = (row: Row, total: number) => {
    this.chosen ??= row;
    this.single = total === 1;
  };

  /** The side that had the focus may now be hidden, so the focus follows. */
  async #turnTo(reading: boolean): Promise<void> {
    this.reading = reading;
    await this.updateComplete;
    if (this.querySelector(".back")?.checkVisibility() === reading) this.querySelector<HTMLElement>(reading ? ".pane" : ".scroller")?.focus();
  }

  #row(row: Row): unknown {
    const changes = this.editor?.changes;
    const edited = changes?.text[row.id];
    const choose = () => {
      this.chosen = row;
      void this.#turnTo(true);
    };
    const snippet = edited?.slice(0, SNIPPET_BYTES) ?? (["tools", "skills", "schedules"].includes(this.kind) ? row.detail : row.text);
    return html`<button type="button" class="row" aria-current=${row.id === this.chosen?.id} ?data-removed=${changes?.remove.includes(row.id)} @click=${choose}>
      <strong dir="auto">${plainText(titleOf(this.kind, row), this.search)}</strong>
      ${snippet ? html`<span dir="auto">${plainText(snippet, this.search)}</span>` : nothing}
      <small>${facts(this.kind, row, changes?.place[row.id])}${edited === undefined ? "" : " · edited"}</small>
    </button>`;
  }

  #pane(row: Row): unknown {
    const { bundle, editor, target } = this;
    if (this.kind === "conversations") {
      return html`<header class="toolbar">
          <h3 dir="auto">${titleOf(this.kind, row)} <small class="muted">${row.detail}</small></h3>${removeButton(row, editor)}
        </header>
        <unbale-chat .bundle=${bundle} .editor=${editor} .conversation=${row.id} .startAt=${target?.conversation === row.id ? target.id : undefined}></unbale-chat>`;
    }
    return html`<unbale-detail .bundle=${bundle} .kind=${this.kind} .row=${row} .editor=${editor} .search=${this.search}></unbale-detail>
      ${row.conversation ? html`<p><button type="button" @click=${() => this.onReveal?.(row)}>Show in its conversation</button></p>` : nothing}`;
  }
}
