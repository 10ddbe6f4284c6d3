import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Estimate } from "../api/types.ts";
import { checkbox } from "../views/fields.ts";
import { Job } from "../views/job.ts";
import { recordCounts } from "../views/overview.ts";
import { status } from "../views/status.ts";
import { onSubmit, View } from "../views/view.ts";
import { size } from "../views/wording.ts";
import { addressFields, NO_ADDRESS, type Address } from "./connection.ts";
import { engine } from "./engine.ts";
import type { Source } from "./sources.ts";

/** Opens the agent of a running Eliza instance, after showing how large it is. */
@customElement("unbale-pull")
export class Pull extends View {
  @property({ attribute: false }) take!: (sources: Source[]) => void;
  @state() private address = NO_ADDRESS;
  @state() private includeLogs = false;

  readonly #estimate = new Job<Estimate>(this);

  protected override firstUpdated(): void {
    this.querySelector("input")?.focus();
  }

  protected override render(): unknown {
    const connect = onSubmit(() => {
      this.#estimate.run(async (call) => (await engine()).eliza(this.address).estimate(call));
    });
    const setAddress = (address: Address) => {
      if (address.url !== this.address.url) this.#estimate.reset();
      this.address = address;
    };
    return html`<form class="stack" @submit=${connect}>
      <h3>A running Eliza instance</h3>
      <p class="muted">It exports its agent under a one-time password, so none of yours is sent.</p>
      ${addressFields(this.address, setAddress, this.#estimate.failure)}
      ${status(this.#estimate, "connecting", { retry: false })}
      ${this.#estimate.value ? this.#offer(this.#estimate.value) : nothing}
      <div class="toolbar">
        ${this.#estimate.value ? this.#button("Open its agent", "pull", "primary") : html`<button class="primary">Connect</button>`}
        ${this.#button("Open only its character", "character")}
      </div>
    </form>`;
  }

  #offer({ estimatedBytes, counts }: Estimate): unknown {
    return html`<p role="status">Its export will be about <strong>${size(estimatedBytes)}</strong>.</p>${recordCounts("On the server", counts)}
      ${checkbox("Include its logs", this.includeLogs, (checked) => (this.includeLogs = checked))}`;
  }

  #button(label: string, method: "pull" | "character", look = ""): unknown {
    const open = () => {
      if (!this.querySelector("form")?.reportValidity()) return;
      const { address, includeLogs } = this;
      this.take([{
        name: new URL(address.url).host,
        open: (unbale, { signal, onProgress }) => unbale.eliza(address)[method]({ signal, onProgress, ...(method === "pull" && { includeLogs }) }),
      }]);
    };
    return html`<button type="button" class=${look} @click=${open}>${label}</button>`;
  }
}
