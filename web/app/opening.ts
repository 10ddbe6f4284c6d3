import { html } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Bundle, OpenOptions } from "../api/types.ts";
import "../views/unlock.ts";
import type { Key } from "../views/unlock.ts";
import { engine } from "./engine.ts";
import type { Opened, Source } from "./sources.ts";

/** A file on its way in: its progress, its password, or why it was refused. */
export function opening(source: Source, done: (opened: Opened) => void, dismiss: () => void): unknown {
  const open = async (options: OpenOptions) => source.open(await engine(), options);
  const opened = async (bundle: Bundle, key: Key) => {
    done({ name: source.name, unbale: await engine(), bundle, key });
  };
  return keyed(source, html`<section class="panel sheet">
    <header class="toolbar"><h2 dir="auto">${source.name}</h2><button type="button" @click=${dismiss}>Close</button></header>
    <p class="muted">${source.about}</p>
    <unbale-unlock eager .open=${open} .onOpened=${opened}></unbale-unlock>
  </section>`);
}
