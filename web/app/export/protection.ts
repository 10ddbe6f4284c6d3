import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { ExportOptions, Unbale } from "../../api/types.ts";
import { cards, field, type Choice } from "../../views/fields.ts";
import { newPasswordIn } from "../../views/new-password.ts";
import { View } from "../../views/view.ts";

type Method = "none" | "password" | "recipient";

const METHODS: Choice<Method>[] = [
  { id: "none", name: "Not encrypted", description: "Ready to import." },
  { id: "password", name: "With a password", description: "A standard age file." },
  { id: "recipient", name: "To a public key", description: "Only its owner can open it." },
];

/** How the output is encrypted. */
@customElement("unbale-protection")
export class Protection extends View {
  @property({ attribute: false }) unbale!: Unbale;
  @property({ attribute: false }) forbidden: (string | undefined)[] = [];
  /** The format always takes a password of its own. */
  @property({ type: Boolean }) sealed = false;
  @property({ type: Boolean }) required = false;
  @state() private chosen: Method = "none";
  @state() private recipient = "";

  get #method(): Method {
    return this.sealed || (this.required && this.chosen === "none") ? "password" : this.chosen;
  }

  /** The export's options; or nothing, after telling the user what is missing. */
  confirmed(): Pick<ExportOptions, "password" | "recipient"> | undefined {
    if (![...this.querySelectorAll("input")].every((input) => input.reportValidity())) return undefined;
    return this.#method === "recipient" ? { recipient: this.recipient.trim() } : { password: newPasswordIn(this) };
  }

  protected override render(): unknown {
    const method = this.#method;
    return html`${this.sealed
        ? html`<p><strong>Encryption.</strong> <span class="muted">This format always has a password. Sending to Eliza needs none of yours.</span></p>`
        : cards("Encryption", method, METHODS.slice(this.required ? 1 : 0), (chosen) => (this.chosen = chosen))}
      ${method === "password" ? html`<unbale-new-password .unbale=${this.unbale} .forbidden=${this.forbidden}></unbale-new-password>` : nothing}
      ${method === "recipient" ? field("Public key", this.recipient, (key) => (this.recipient = key), { placeholder: "age1…", required: true }) : nothing}`;
  }
}
