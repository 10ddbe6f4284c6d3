import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Bundle, ExportOptions, Plan, Unbale } from "../api/types.ts";
import { download } from "../views/download.ts";
import { select } from "../views/fields.ts";
import { Job } from "../views/job.ts";
import { agentChoices, mainAgent } from "../views/kinds.ts";
import { newPasswordIn } from "../views/new-password.ts";
import { panel } from "../views/overview.ts";
import { reportView } from "../views/report.ts";
import { status } from "../views/status.ts";
import { onSubmit, View } from "../views/view.ts";

/** "Download as": a format, what it would lose, and the file. */
@customElement("unbale-convert")
export class Convert extends View {
  @property({ attribute: false }) unbale!: Unbale;
  @property({ attribute: false }) bundle!: Bundle;
  @state() private options: ExportOptions = {};

  readonly #plan = new Job<Plan>(this);
  readonly #saving = new Job<string>(this);

  override connectedCallback(): void {
    super.connectedCallback();
    const { summary } = this.bundle;
    this.#set({ format: this.unbale.formats.find(({ id }) => id !== summary.format)?.id, agent: mainAgent(summary) });
  }

  #set(change: ExportOptions): void {
    this.options = { ...this.options, ...change };
    this.#saving.reset();
    this.#plan.run((call) => this.bundle.plan({ ...this.options, ...call }));
  }

  readonly #save = () => {
    this.#saving.run(async (call) => {
      const { file } = await this.bundle.export({ ...this.options, ...call, password: newPasswordIn(this) });
      download(file);
      return file.name;
    });
  };

  protected override render(): unknown {
    const { formats } = this.unbale;
    const { summary } = this.bundle;
    const format = formats.find(({ id }) => id === this.options.format);
    const plan = this.#plan.value;
    return html`<form class="panel" @submit=${onSubmit(this.#save)}>
        ${select("Format", this.options.format ?? summary.format, formats.map(({ id, name }) => [id, name]), (id) => { this.#set({ format: id }); })}
        ${summary.agents.length > 1 ? select("Which agent", String(this.options.agent), agentChoices(summary),
          (position) => { this.#set({ agent: Number(position) }); }) : nothing}
        ${format?.sealed ? html`<unbale-new-password .unbale=${this.unbale}></unbale-new-password>` : nothing}
        <button class="primary">Save file</button>${status(this.#saving, "writing", { retry: false })}
        ${this.#saving.value ? html`<p class="notice good" role="status">Saved ${this.#saving.value}. ${format?.steps.join(" ")}</p>` : nothing}
      </form>
      ${panel("What the file will hold", [status(this.#plan, "planning"), plan && reportView(plan.report)])}`;
  }
}
