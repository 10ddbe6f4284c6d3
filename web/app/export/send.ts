import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Bundle, ExportOptions, Prepared, Receipt } from "../../api/types.ts";
import { download } from "../../views/download.ts";
import { select } from "../../views/fields.ts";
import { Job } from "../../views/job.ts";
import { reportView } from "../../views/report.ts";
import { status } from "../../views/status.ts";
import { onSubmit, View } from "../../views/view.ts";
import { size } from "../../views/wording.ts";
import { addressFields, NO_ADDRESS } from "../connection.ts";
import { EXAMPLE_ADDRESS, requestFields, requestOptions, takesFile, targetsFor, USUAL_DESTINATION, type Target } from "./destination.ts";
import { receiptView } from "./receipt.ts";

/** Hands the export to a server, once the user has seen the very request that will go. */
@customElement("unbale-send")
export class Send extends View {
  @property({ attribute: false }) bundle!: Bundle;
  @property({ attribute: false }) options!: ExportOptions;
  @property({ attribute: false }) protection!: () => ExportOptions | undefined;
  @property({ attribute: false }) onSent!: () => void;
  @state() private chosen?: Target;
  @state() private address = NO_ADDRESS;
  @state() private destination = USUAL_DESTINATION;
  @state() private review?: { request: Prepared; answer: (send: boolean) => void };

  readonly #sending = new Job<Receipt>(this);

  get #target(): Target {
    const targets = targetsFor(this.options.format);
    return (targets.find(([target]) => target === this.chosen) ?? targets[0])[0];
  }

  protected override updated(): void {
    // Opened within a hidden view, the review would lock the page without being seen.
    if (this.checkVisibility()) this.querySelector<HTMLDialogElement>("dialog:not([open])")?.showModal();
  }

  readonly #start = () => {
    const target = this.#target;
    const protection = takesFile(target) ? this.protection() : {};
    if (!protection || this.#sending.busy) return;
    const { onSent } = this;
    const confirm = (request: Prepared) => new Promise<boolean>((answer) => (this.review = { request, answer }));
    this.#sending.reset();
    this.#sending.run(async (call) => {
      const options = { ...this.options, ...protection, ...this.address, ...requestOptions(target, this.destination), ...call, confirm };
      if (target === "personality") return this.bundle.apply({ ...options, saveOld: download });
      const receipt = await this.bundle.send({ ...options, target });
      onSent();
      return receipt;
    });
  };

  protected override render(): unknown {
    const target = this.#target;
    const sending = this.#sending;
    return html`<form class="stack" @submit=${onSubmit(this.#start)}>
        ${select("Send to", target, targetsFor(this.options.format), (chosen) => (this.chosen = chosen))}
        ${target === "personality" ? html`<p class="muted">Its present character is saved to your downloads first.</p>` : nothing}
        ${addressFields(this.address, (address) => (this.address = address), sending.failure, EXAMPLE_ADDRESS[target])}
        ${requestFields(target, this.destination, (destination) => (this.destination = destination))}
        <p><button class="primary">Review before sending</button></p>
      </form>
      ${this.review ? this.#review(this.review.request) : status(sending, "preparing", { retry: false })}
      ${sending.failure ? html`<p class="muted">You can still save the file, above.</p>` : nothing}
      ${sending.value ? receiptView(sending.value) : nothing}`;
  }

  #review({ host, method, url, body, disclosure, report }: Prepared): unknown {
    const closed = (event: Event) => {
      this.review?.answer((event.target as HTMLDialogElement).returnValue === "send");
      this.review = undefined;
    };
    const close = (answer: string) => () => this.querySelector("dialog")?.close(answer);
    // A presigned address carries its secret in the query.
    return html`<dialog aria-labelledby="review" @close=${closed}><div class="stack">
      <h2 id="review">Send to ${host}?</h2>
      <p class="notice warn">${disclosure}</p>
      <p class="muted"><code>${method} ${url.split("?")[0]}</code>, ${size(body.size)}</p>
      <div class="toolbar">
        <button type="button" @click=${close("")}>Do not send</button><button type="button" class="primary" @click=${close("send")}>Send</button>
      </div>
      ${reportView(report)}
    </div></dialog>`;
  }
}
