import { html, type TemplateResult } from "lit";
import type { Overview } from "../api/types.ts";
import { capital, day, moment, plural, size } from "./wording.ts";

export interface Share {
  label: string;
  amount: number;
  /** The amount, in words. */
  text: string;
  /** A class of the style sheet. */
  tone: string;
}

/** A bar of shares. Its legend says the same in words. */
export function shareBar(shares: Share[]): TemplateResult {
  return html`<div class="bar" aria-hidden="true">
      ${shares.filter(({ amount }) => amount > 0).map(({ amount, tone }) => html`<span class=${tone} .style=${`flex-grow:${amount}`}></span>`)}
    </div>
    <ul class="legend">${shares.map(({ label, text, tone }) => html`<li><i class=${tone}></i>${label} <span class="muted">${text}</span></li>`)}</ul>`;
}

export function spaceChart({ space }: Overview): TemplateResult {
  const tones = 8;
  return shareBar(space.map(({ kind, bytes }, i) => (
    { label: capital(kind), amount: bytes, text: size(bytes), tone: kind === "other" ? "tone-rest" : `tone-${i % tones}` })));
}

export function activityChart({ activity, spanMs }: Overview): TemplateResult {
  const [first] = activity;
  if (!first) return html`<p class="muted">No dated messages.</p>`;
  const when = spanMs < 24 * 3600_000 ? moment : day;
  const peak = activity.reduce((a, b) => (b.messages > a.messages ? b : a));
  const caption = `Busiest: ${plural(peak.messages, "message")} from ${when(peak.start)}`;
  return html`<div class="plot" role="img" aria-label="Messages over time. ${caption}">
      ${activity.map(({ start, messages }) => html`<span title="${when(start)}: ${plural(messages, "message")}"
        .style=${`height:${(100 * messages) / Math.max(1, peak.messages)}%`}></span>`)}
    </div>
    <p class="axis muted"><span>${when(first.start)}</span><span>${when(activity.at(-1)?.start)}</span></p>`;
}
