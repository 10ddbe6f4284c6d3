import { refusal } from "./errors.ts";
import type { Input, InputFile } from "./types.ts";

type Part = Blob | Uint8Array<ArrayBuffer>;

/** An input, held so that a fresh worker can open it again. The caller's bytes are copied, never kept. */
export class HeldInput {
  /** Set for a folder. */
  readonly files?: Omit<InputFile, "data">[];
  readonly #parts: Part[];

  constructor(input: Input) {
    if (Array.isArray(input)) {
      this.files = input.map((file: Partial<InputFile> | null) => {
        if (typeof file?.path !== "string") throw refusal("bad_input");
        return { path: file.path, executable: file.executable, link: file.link };
      });
      this.#parts = input.map((file) => hold(file.data));
    } else {
      this.#parts = [hold(input)];
    }
  }

  get sizes(): number[] {
    return this.#parts.map((part) => (part instanceof Blob ? part.size : part.length));
  }

  /**
   * Returns bytes that may be handed over, leaving the parts at `skipped` positions unread.
   * With `lend` they are the held bytes themselves, which spares a copy; `restore` must follow.
   */
  async read(skipped: ReadonlySet<number>, lend: boolean): Promise<Uint8Array<ArrayBuffer>[]> {
    const atOnce = 64;
    const readPart = async (part: Part, position: number) => {
      if (skipped.has(position)) return new Uint8Array();
      if (part instanceof Blob) return new Uint8Array(await part.arrayBuffer());
      return lend ? part : part.slice();
    };
    const buffers: Uint8Array<ArrayBuffer>[] = [];
    try {
      for (let from = 0; from < this.#parts.length; from += atOnce) {
        buffers.push(...(await Promise.all(this.#parts.slice(from, from + atOnce).map((part, i) => readPart(part, from + i)))));
      }
    } catch (cause) {
      throw refusal(cause instanceof RangeError ? "out_of_memory" : "unreadable");
    }
    return buffers;
  }

  restore(buffers: Uint8Array<ArrayBuffer>[]): void {
    buffers.forEach((bytes, position) => {
      if (!(this.#parts[position] instanceof Blob)) this.#parts[position] = bytes;
    });
  }
}

function hold(data: unknown): Part {
  if (data instanceof Blob) return data;
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice();
  if (data instanceof ArrayBuffer) return new Uint8Array(data.slice(0));
  throw refusal("bad_input");
}
