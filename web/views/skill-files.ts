import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Bundle, Page, Row } from "../api/types.ts";
import { select } from "./fields.ts";
import { Job } from "./job.ts";
import { FIRST_BYTES, isProse } from "./kinds.ts";
import { outcome } from "./status.ts";
import "./text.ts";
import { View } from "./view.ts";
import { size } from "./wording.ts";

const MOST_FILES = 1000;
const NAME_BYTES = 200;

/** Lets the user turn from a skill's own text, which is `main`, to its scripts and other files. */
@customElement("unbale-skill-files")
export class SkillFiles extends View {
  @property({ attribute: false }) bundle!: Bundle;
  @property({ attribute: false }) main: unknown;
  /** The id of the skill's row. */
  @property() skill = "";
  @state() private chosen = "";

  readonly #files = new Job<Page>(this);
  readonly #file = new Job<Row | undefined>(this);

  override connectedCallback(): void {
    super.connectedCallback();
    this.#files.run((call) => this.bundle.list("files", { ...call, skill: this.skill, limit: MOST_FILES, maxText: NAME_BYTES }));
  }

  readonly #choose = (position: string) => {
    this.chosen = position;
    this.#file.reset();
    if (!position) return;
    const options = { skill: this.skill, offset: Number(position), limit: 1, maxText: FIRST_BYTES };
    this.#file.run(async (call) => (await this.bundle.list("files", { ...call, ...options })).items[0]);
  };

  protected override render(): unknown {
    const choices = ({ items }: Page) => items.map(({ title, count = 0 }, i) => [String(i), `${title} (${size(count)})`] as const);
    return html`${outcome(this.#files, "reading", (page) => select("Show", this.chosen, [["", "Its instructions"], ...choices(page)], this.#choose))}
      ${this.chosen ? outcome(this.#file, "reading", (row) => (row ? fileView(row) : nothing)) : this.main}`;
  }
}

function fileView(row: Row): unknown {
  if (row.role === "binary") return html`<p class="empty">A binary file, which is not shown.</p>`;
  return html`${row.truncated ? html`<p class="notice">Showing the first ${size(FIRST_BYTES)}.</p>` : nothing}
    <unbale-text .text=${row.text} .prose=${isProse("files", row)}></unbale-text>`;
}
