import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { PasswordAdvice, Unbale } from "../api/types.ts";
import { field } from "./fields.ts";
import { Job } from "./job.ts";
import { View } from "./view.ts";
import { capital } from "./wording.ts";

const TONES = { refused: "bad", weak: "warn", fair: "warn", strong: "good" };

/** Asks for a new password twice, or makes one up. Its form cannot be submitted until the two agree. */
@customElement("unbale-new-password")
export class NewPassword extends View {
  @property({ attribute: false }) unbale!: Unbale;
  /** Passwords that must not be used again here. */
  @property({ attribute: false }) forbidden: (string | undefined)[] = [];
  @state() value = "";
  @state() private repeated = "";
  @state() private generated = false;

  readonly #advice = new Job<PasswordAdvice>(this);

  #set(value: string, generated = false): void {
    Object.assign(this, { value, generated }, generated && { repeated: value });
    this.#advice.run(() => this.unbale.judgePassword(value));
  }

  #objection(): string {
    if (this.value && this.forbidden.includes(this.value)) return "This is the password of your own archive. Whoever gets the shared copy would have it too.";
    return this.value === this.repeated ? "" : "The two passwords differ.";
  }

  protected override render(): unknown {
    const advice = this.value ? this.#advice.value : undefined;
    const objection = this.repeated && this.#objection();
    const options = { type: this.generated ? "text" : "password", required: true } as const;
    const generate = async () => {
      this.#set(await this.unbale.passphrase(), true);
    };
    return html`<div class="toolbar end fill">
        ${field("New password", this.value, (value) => { this.#set(value); }, options)}
        ${field("Repeat it", this.repeated, (value) => (this.repeated = value), { ...options, type: "password" })}
      </div>
      <p><button type="button" @click=${generate}>Generate a passphrase</button></p>
      <div role="status">
        ${this.generated ? html`<p class="notice">Write it down now, as nobody can recover it: <code>${this.value}</code></p>` : nothing}
        ${advice ? html`<p class="verdict ${TONES[advice.strength]}">${capital(advice.strength)}. ${advice.reason}</p>` : nothing}
        ${objection ? html`<p class="verdict bad">${objection}</p>` : nothing}
      </div>`;
  }

  protected override updated(): void {
    this.querySelectorAll("input")[1]?.setCustomValidity(this.#objection());
  }
}

/** The confirmed password within a form, if it asks for one. */
export function newPasswordIn(form: Element): string | undefined {
  return form.querySelector<NewPassword>("unbale-new-password")?.value;
}
