import { html, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import type { Bundle, FormatInfo } from "../api/types.ts";
import "./browse.ts";
import type { Editor } from "./changes.ts";
import "./checks.ts";
import { field, select } from "./fields.ts";
import { Job } from "./job.ts";
import { agentChoices, KINDS, mainAgent, type Location } from "./kinds.ts";
import { overview, type Analysis } from "./overview.ts";
import { plainText } from "./plain-text.ts";
import "./search.ts";
import { valueOf, View } from "./view.ts";
import { capital, number } from "./wording.ts";

/** A view that the page adds. Once shown it stays alive, so that it keeps what was typed into it. */
export interface ExtraView {
  view: string;
  render(active: boolean): unknown;
}

const TYPING_PAUSE_MS = 200;

/** Every view of one bundle, with the navigation between them. Another bundle needs another element. */
@customElement("unbale-inspector")
export class Inspector extends View {
  @property({ attribute: false }) bundle!: Bundle;
  @property({ attribute: false }) formats: FormatInfo[] = [];
  @property({ attribute: false }) editor?: Editor;
  @property({ attribute: false }) extras: ExtraView[] = [];
  /** The view to begin with. */
  @property() start = "overview";
  @state() private location!: Location;
  @state() private agent = 0;
  @state() private search = "";
  @state() private renaming = false;

  readonly #analysis: Analysis = { overview: new Job(this), validation: new Job(this), scan: new Job(this) };
  readonly #totals = new Job<Record<string, number>>(this);
  readonly #visited = new Set<string>();
  #typing?: ReturnType<typeof setTimeout>;

  readonly go = (location: Location): void => {
    clearTimeout(this.#typing);
    this.location = location;
    this.search = "";
    if (location.row && location.view !== "files") this.agent = location.row.agent;
    void this.updateComplete.then(() => {
      this.querySelector("form")?.reset();
      this.querySelector(".view")?.scrollTo(0, 0);
      this.querySelector("nav [aria-current=page]")?.scrollIntoView({ block: "nearest", inline: "center" });
      this.querySelector("h2")?.focus();
    });
  };

  protected override willUpdate(changed: PropertyValues): void {
    const { bundle } = this;
    if (!this.hasUpdated) Object.assign(this, { agent: mainAgent(bundle.summary), location: { view: this.start } });
    if (changed.has("agent")) {
      this.#totals.run(async (call) => Object.fromEntries(await Promise.all(KINDS.map(async (kind) =>
        [kind, (await bundle.list(kind, { ...call, agent: this.agent, limit: 1, maxText: 1 })).total] as const))));
    }
    if (!this.hasUpdated) {
      this.#analysis.overview.run((call) => bundle.overview(call));
      this.#analysis.validation.run((call) => bundle.validate(call));
      this.#analysis.scan.run((call) => bundle.scan(call));
    }
    this.#visited.add(this.location.view);
  }

  protected override render(): unknown {
    const view = this.search ? "search" : this.location.view;
    return html`<div class="inspector">
      ${this.#navigation(view)}
      <div class="view" data-view=${view}>
        <header class="toolbar">
          <h2 tabindex="-1" dir="auto">${view === "overview" ? this.#name() || "Unnamed agent" : capital(view)}</h2>
          ${view === "overview" ? this.#rename() : nothing}
        </header>
        ${this.#note(view)}
        ${this.#view(view)}
        ${this.extras.map((extra) => html`<div ?hidden=${extra.view !== view}>${this.#visited.has(extra.view) ? extra.render(extra.view === view) : nothing}</div>`)}
      </div>
    </div>`;
  }

  #note(view: string): unknown {
    const { note, row } = this.location;
    if (note && view !== "search") {
      return html`<p class="notice warn">${note}</p>
        ${view === "files" && row?.detail ? html`<pre class="source excerpt" tabindex="0">${plainText(row.detail)}</pre>` : nothing}`;
    }
    if (view !== "instructions" || Object.keys(this.editor?.changes.character ?? {}).length === 0) return nothing;
    return html`<p class="notice">This is the file as it was opened. Your changes to it are under Character.</p>`;
  }

  #name(): string {
    const rename = this.editor?.changes.rename;
    return rename?.agent === this.agent ? rename.name : this.bundle.summary.agents[this.agent]?.name ?? "";
  }

  #rename(): unknown {
    const { editor } = this;
    if (!editor) return nothing;
    const rename = (name: string) => {
      editor.change({ rename: { agent: this.agent, name } }, "name");
    };
    return html`${this.renaming ? field("Name", this.#name(), rename) : nothing}
      <button type="button" @click=${() => (this.renaming = !this.renaming)}>${this.renaming ? "Done" : "Rename"}</button>`;
  }

  #navigation(current: string): unknown {
    const { agents } = this.bundle.summary;
    const totals = this.#totals.value;
    const link = (view: string, count?: number) => html`<button type="button" aria-current=${view === current ? "page" : "false"}
      @click=${() => { this.go({ view }); }}>${capital(view)} ${count === undefined ? nothing : html`<small>${number(count)}</small>`}</button>`;
    const chooseAgent = (position: string) => {
      this.agent = Number(position);
      this.location = { view: this.location.view };
    };
    return html`<nav aria-label="Views of ${agents[0]?.name ?? "the agent"}">
      <form @submit=${(event: Event) => { event.preventDefault(); }}>
        <input type="search" aria-label="Search everything" placeholder="Search everything" dir="auto" autocomplete="off" spellcheck="false" @input=${this.#type} />
      </form>
      ${agents.length > 1 ? select("Agent", String(this.agent), agentChoices(this.bundle.summary), chooseAgent) : nothing}
      <div class="links">
        ${link("overview")}${link("checks")}<hr />
        ${KINDS.map((kind) => (totals?.[kind] === 0 && kind !== current ? nothing : link(kind, totals?.[kind])))}
        ${this.extras.length > 0 ? html`<hr />` : nothing}${this.extras.map(({ view }) => link(view))}
      </div>
    </nav>`;
  }

  readonly #type = (event: Event) => {
    const text = valueOf(event).trim();
    clearTimeout(this.#typing);
    this.#typing = setTimeout(() => (this.search = text), TYPING_PAUSE_MS);
  };

  #view(view: string): unknown {
    const { bundle, editor, go, agent, location } = this;
    const summary = bundle.summary.agents[agent];
    if (view === "overview" && summary) return overview(bundle.summary, summary, this.formats, this.#analysis, go);
    if (view === "search") return html`<unbale-search .bundle=${bundle} .editor=${editor} .go=${go} .search=${this.search}></unbale-search>`;
    // The copy makes that view follow the jobs, which only tell this one of their progress.
    if (view === "checks") return html`<unbale-checks .bundle=${bundle} .editor=${editor} .go=${go} .analysis=${{ ...this.#analysis }}></unbale-checks>`;
    if (!KINDS.some((kind) => kind === view)) return nothing;
    return keyed(location, html`<unbale-browse .bundle=${bundle} .editor=${editor} .kind=${view} .agent=${agent} .target=${location.row}></unbale-browse>`);
  }
}
