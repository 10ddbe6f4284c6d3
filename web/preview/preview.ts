import { html, LitElement, nothing, unsafeCSS, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import styles from "unbale:card-styles";
import type { Bundle, CallOptions, Limits, OpenOptions, Summary } from "../api/types.ts";
import { download } from "../views/download.ts";
import { Job, toFailure, type Failure } from "../views/job.ts";
import { failureNotice, status } from "../views/status.ts";
import { isLocked, type Key } from "../views/unlock.ts";
import { card } from "./card.ts";
import { engine, inTurn, scriptMissing } from "./engine.ts";
import { readListed } from "./listed.ts";
import { Nearness } from "./nearness.ts";
import { study, type Study } from "./study.ts";
import { Subject } from "./subject.ts";

type Action = (call: CallOptions) => Promise<void>;

/** A card that shows what a bundle holds. docs/preview.md describes it. */
@customElement("unbale-preview")
export class UnbalePreview extends LitElement {
  static override styles = unsafeCSS(styles);

  @property() src?: string;
  /** Comes before `src`. */
  @property({ attribute: false }) file?: Blob;
  @property() sha256?: string;
  /** The output of `unbale inspect --json`, as text or parsed. With it, nothing loads until the visitor asks. */
  @property() summary?: string | Summary;
  @property({ attribute: false }) limits?: Limits;
  @state() private expandedAt?: string;

  #subject?: Subject;
  #listed?: Summary;
  #badListing?: Failure;
  /** What the visitor asked for before the file had been read. */
  #wanted?: Action;
  readonly #study = new Job<Study>(this);
  readonly #action = new Job<void>(this);
  readonly #nearness = new Nearness(this, () => {
    if (this.#wanted) return;
    if (this.#study.busy) this.#study.reset();
    this.#subject?.release();
  });

  protected override willUpdate(changed: PropertyValues): void {
    if (["src", "file", "sha256", "summary", "limits"].some((name) => changed.has(name))) this.#restart();
    const { busy, value, failure } = this.#study;
    if (this.#nearness.near && !this.summary && !busy && !value && !failure) this.#load();
    if (value && this.#wanted) {
      this.#action.run(this.#wanted);
      this.#wanted = undefined;
    }
  }

  #restart(): void {
    this.#study.reset();
    this.#action.reset();
    this.expandedAt = this.#wanted = this.#listed = this.#badListing = this.#subject = undefined;
    try {
      if (this.summary) this.#listed = readListed(this.summary);
    } catch (error) {
      this.#badListing = toFailure(error);
      this.dispatchEvent(new CustomEvent("error", { detail: this.#badListing }));
      return;
    }
    const source = this.file ?? this.src;
    // A listing's hash binds the file as the attribute does, or the card could describe one file and hand out another.
    if (source) this.#subject = new Subject(source, this.sha256 ?? this.#listed?.sha256, this.limits);
  }

  /** `unlocked` spares opening the file a second time. */
  #load(unlocked?: Bundle): void {
    const subject = this.#subject;
    if (!subject) return;
    this.#study.run(async (call) => {
      try {
        const [{ formats }] = await Promise.all([engine(), subject.fetch(call)]);
        const studied = await inTurn(async () => {
          const bundle = unlocked ?? (await subject.open(call));
          return study(bundle, formats, call).finally(() => void bundle.close());
        });
        this.#announce("load", studied.summary, call);
        return studied;
      } catch (error) {
        const failure = toFailure(error);
        if (!isLocked(failure)) this.#announce("error", failure, call);
        throw error;
      }
    });
  }

  /** Waits until the card shows what the event tells. */
  #announce(type: "load" | "error", detail: object, { signal }: CallOptions): void {
    setTimeout(() => {
      if (!signal?.aborted) this.dispatchEvent(new CustomEvent(type, { detail }));
    });
  }

  protected override render(): unknown {
    return html`<div class="card" part="card" aria-busy=${this.#study.busy}>${this.#content()}</div>
      ${this.expandedAt ? html`<unbale-expanded .subject=${this.#subject} .view=${this.expandedAt}
        .onClose=${() => (this.expandedAt = undefined)}></unbale-expanded>` : nothing}`;
  }

  #content(): unknown {
    const { value: studied, failure } = this.#study;
    const summary = studied?.summary ?? this.#listed;
    const message = (content: unknown) => html`<div class="body alone" part="message">${content}</div>`;
    if (this.#badListing) return message(failureNotice(this.#badListing));
    if (failure) return message(isLocked(failure) ? this.#unlock() : failureNotice(failure, () => { this.#retry(); }));
    if (!summary) return message(this.#subject ? status(this.#study, "opening") : html`<slot></slot>`);
    return html`${card(summary, studied)}${this.#subject ? this.#footer(this.#subject) : nothing}`;
  }

  #retry(): void {
    this.#subject?.release();
    this.#load();
  }

  #unlock(): unknown {
    const subject = this.#subject;
    const opened = (bundle: Bundle, key: Key) => {
      if (subject && subject === this.#subject) {
        subject.key = key;
        this.#load(bundle);
      } else {
        void bundle.close();
      }
    };
    return keyed(subject, html`<unbale-unlock .open=${(options: OpenOptions) => subject?.open(options)} .onOpened=${opened}></unbale-unlock>`);
  }

  #footer(subject: Subject): unknown {
    const button = (label: string, act: Action, look = "") =>
      html`<button type="button" class=${look} part="button" @click=${() => { this.#act(act); }}>${label}</button>`;
    const expand = (view: string) => async () => {
      (await import("./expanded.ts").catch(scriptMissing)).addStyles(this.renderRoot as ShadowRoot);
      this.expandedAt = view;
    };
    return html`<footer part="actions">
      ${status(this.#study.busy ? this.#study : this.#action, "opening", { retry: false })}
      <div class="toolbar">
        ${button("Download", async (call) => { download(await subject.file(call)); }, "primary")}
        ${button("Download as…", expand("convert"))}${button("Explore", expand("overview"))}
      </div>
    </footer>`;
  }

  /** A card that was drawn from a listing is checked against its file first. */
  #act(act: Action): void {
    if (this.#study.value) {
      this.#action.run(act);
    } else {
      this.#wanted = act;
      this.#load();
    }
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "unbale-preview": UnbalePreview;
  }
}
