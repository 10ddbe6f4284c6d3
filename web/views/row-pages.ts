import type { Bundle, ListKind, ListOptions, Row } from "../api/types.ts";

export interface Query extends Pick<ListOptions, "search" | "agent" | "conversation" | "maxText"> {
  kind: ListKind;
}

const PAGE_ROWS = 50;
const KEPT_PAGES = 12;

/** The few pages of a list that are near the screen. One is fetched at a time, so fast scrolling queues nothing. */
export class RowPages {
  total = 0;
  readonly #pages = new Map<number, Row[]>();

  constructor(private readonly bundle: Bundle, private readonly query: Query) {}

  row(index: number): Row | undefined {
    return this.#pages.get(Math.floor(index / PAGE_ROWS))?.[index % PAGE_ROWS];
  }

  async fetch(index: number, call: ListOptions): Promise<void> {
    const page = Math.floor(index / PAGE_ROWS);
    const { kind, ...options } = this.query;
    const { total, items } = await this.bundle.list(kind, { ...options, ...call, offset: page * PAGE_ROWS, limit: PAGE_ROWS });
    this.total = total;
    this.#pages.set(page, items);
    if (this.#pages.size > KEPT_PAGES) {
      this.#pages.delete([...this.#pages.keys()].reduce((a, b) => (Math.abs(a - page) > Math.abs(b - page) ? a : b)));
    }
  }

  /** Where a row stands in the list, or 0 if it is not in it. */
  async indexOf(id: string, call: ListOptions): Promise<number> {
    const limit = 1000;
    const { kind, ...options } = this.query;
    for (let offset = 0; ; offset += limit) {
      const { items } = await this.bundle.list(kind, { ...options, ...call, offset, limit, maxText: 1 });
      const found = items.findIndex((row) => row.id === id);
      if (found >= 0) return offset + found;
      if (items.length < limit) return 0;
    }
  }
}
