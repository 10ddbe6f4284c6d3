import { html, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import type { Bundle, ListKind, Row } from "../api/types.ts";
import "./browse.ts";
import type { Editor } from "./changes.ts";
import { Job } from "./job.ts";
import { kindName, locationOf, SEARCHED, type Location } from "./kinds.ts";
import { status } from "./status.ts";
import { View } from "./view.ts";
import { capital, number } from "./wording.ts";

interface Results {
  search: string;
  found: { kind: ListKind; total: number }[];
}

/** The matches of one text in every kind of thing. */
@customElement("unbale-search")
export class Search extends View {
  @property({ attribute: false }) bundle!: Bundle;
  @property({ attribute: false }) editor?: Editor;
  @property({ attribute: false }) go!: (location: Location) => void;
  @property() search = "";
  @state() private kind?: ListKind;

  readonly #results = new Job<Results>(this);

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (!changed.has("search")) return;
    const { search } = this;
    this.#results.run(async (call) => {
      const found = [];
      for (const kind of SEARCHED) {
        // The raw files repeat everything else, so they are only the last resort.
        if (kind === "files" && found.length > 0) break;
        const { total } = await this.bundle.list(kind, { ...call, search, limit: 1, maxText: 1 });
        if (total > 0) found.push({ kind, total });
      }
      return { search, found };
    });
  }

  protected override render(): unknown {
    const results = this.#results.value;
    return html`${status(this.#results, "searching")}${results ? this.#found(results) : nothing}`;
  }

  #found({ search, found }: Results): unknown {
    const shown = (found.find(({ kind }) => kind === this.kind) ?? found[0])?.kind;
    if (!shown) return html`<p class="empty" role="status">Nothing holds “<bdi>${search}</bdi>”.</p>`;
    const reveal = (row: Row) => {
      this.go(locationOf(shown, row));
    };
    return html`<div class="segments" role="group" aria-label="Matches">
        ${found.map(({ kind, total }) => html`<button type="button" aria-pressed=${kind === shown} @click=${() => (this.kind = kind)}>
          ${capital(kindName(kind))} ${number(total)}</button>`)}
      </div>
      ${keyed(`${shown} ${search}`, html`<unbale-browse .bundle=${this.bundle} .kind=${shown} .search=${search} .editor=${this.editor}
        .onReveal=${reveal}></unbale-browse>`)}`;
  }
}
