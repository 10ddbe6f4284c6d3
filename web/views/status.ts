import { html, nothing, type TemplateResult } from "lit";
import type { Failure, Job } from "./job.ts";
import { capital, firstFew } from "./wording.ts";

const MOST_CHIPS = 100;

export function failureNotice({ code, message, hint }: Failure, retry?: () => void): TemplateResult {
  return html`<div class="notice ${code === "cancelled" ? "" : "bad"}" role="alert" data-code=${code}>
    <p><strong>${message}</strong></p>
    <p class="hint">${hint}</p>
    ${retry ? html`<button type="button" @click=${retry}>Try again</button>` : nothing}
  </div>`;
}

/** A job's progress or its failure. Work that must not simply be repeated passes `retry: false`. */
export function status(job: Job<unknown>, doing: string, { retry = true } = {}): unknown {
  if (job.failure) return failureNotice(job.failure, retry ? job.retry : undefined);
  if (!job.busy) return nothing;
  const { stage = doing, done = 0, total = 0 } = job.progress ?? {};
  return html`<div class="working">
    <span role="status">${capital(stage)}…</span>
    ${total ? html`<progress aria-label=${doing} max=${total} value=${done}></progress>` : html`<progress aria-label=${doing}></progress>`}
    <button type="button" @click=${job.cancel}>Cancel</button>
  </div>`;
}

/** A job's value once there is one, and its status until then. */
export function outcome<T>(job: Job<T>, doing: string, show: (value: T) => unknown): unknown {
  return job.value === undefined ? status(job, doing) : show(job.value);
}

export function warnings(texts: string[]): TemplateResult[] {
  return texts.map((text) => html`<p class="notice warn">${text}</p>`);
}

export function chips(names: string[]): TemplateResult {
  return html`<ul class="chips">${firstFew(names, MOST_CHIPS).map((name) => html`<li><bdi>${name}</bdi></li>`)}</ul>`;
}
