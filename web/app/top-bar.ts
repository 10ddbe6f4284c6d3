import { html, type TemplateResult } from "lit";

export function topBar(content?: unknown): TemplateResult {
  return html`<header class="top"><h1><span>Unbale</span></h1>${content}</header>`;
}
