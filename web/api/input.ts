import { refusal } from "./errors.ts";
import type { Part } from "./parts.ts";
import type { Input, InputFile } from "./types.ts";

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
   * Returns parts that may be handed over, with nothing at the `skipped` positions.
   * With `lend` they are the held bytes themselves, which spares a copy; `restore` must follow.
   */
  take(skipped: ReadonlySet<number>, lend: boolean): Part[] {
    return this.#parts.map((part, position) => (skipped.has(position) ? new Uint8Array() : lend || part instanceof Blob ? part : part.slice()));
  }

  restore(parts: Part[]): void {
    parts.forEach((part, position) => {
      if (!(this.#parts[position] instanceof Blob)) this.#parts[position] = part;
    });
  }

  /** Gives up the bytes, once no job can want them any more. */
  release(): void {
    const [first] = this.#parts.splice(0);
    if (first instanceof Uint8Array) spare = new WeakRef(first.buffer);
  }
}

/** The last closed input's room, until it is collected. Copying into fresh memory takes six times as long, on the caller's thread. */
let spare: WeakRef<ArrayBuffer> | undefined;

function copy(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  const room = spare?.deref();
  if (!room?.byteLength || room.byteLength < bytes.length || room.byteLength > 2 * bytes.length) return bytes.slice();
  spare = undefined;
  const held = new Uint8Array(room, 0, bytes.length);
  held.set(bytes);
  return held;
}

function hold(data: unknown): Part {
  if (data instanceof Blob) return data;
  try {
    if (ArrayBuffer.isView(data)) return copy(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
    if (data instanceof ArrayBuffer) return copy(new Uint8Array(data));
  } catch (cause) {
    throw cause instanceof RangeError ? refusal("out_of_memory") : refusal("bad_input", "The input's buffer has been detached.");
  }
  throw refusal("bad_input");
}
