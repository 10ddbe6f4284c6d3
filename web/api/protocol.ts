// What passes between the client and its worker. wasm/calls.go is the other side of `Request` and `Reply`.
import type { Refusal } from "./errors.ts";
import type { Part, ReadFailure } from "./parts.ts";
import type { InputFile, Progress } from "./types.ts";

export interface Request {
  bundle?: number;
  other?: number;
  text?: string;
  files?: Omit<InputFile, "data">[];
  sizes?: number[];
  options?: object;
}

export interface Reply {
  result?: unknown;
  error?: Refusal;
  /** After a panic the worker must be replaced. */
  crashed?: boolean;
  /** Go holds nothing any more, and asks to be started anew. */
  spent?: boolean;
}

export interface Answer extends Reply {
  /** The call's output. A Blob is made in the worker, as making a large one would stall the page. */
  data?: Blob;
  /** The call's input, handed back. */
  parts: Part[];
  /** The size of the module's memory, which never shrinks. */
  memory: number;
}

/** A request that Go has built, and later needs back to make sense of the answer. */
export interface Outgoing {
  url: string;
  method: string;
  headers: Record<string, string>;
  /** The most bytes that an honest answer has. */
  replyLimit: number;
  /** A harmless request that must succeed first. */
  probe?: Outgoing;
  /** Opens the archive that the answer holds. */
  password?: string;
}

/** What came of carrying a request. */
export interface Outcome {
  status?: number;
  contentType?: string;
  retryAfter?: string;
  failure?: "no_connection" | "cors" | "broken" | "redirect" | "timeout" | "endless" | "cancelled";
  /** Why there was no connection, where the platform says. */
  cause?: "tls" | "port";
  /** The page's origin, which a server must allow. */
  origin?: string;
}

export interface WorkerEvents {
  progress(progress: Progress): void;
  /** Go has exited, and will answer nothing more. */
  exited(outOfMemory: boolean): void;
}

export interface WorkerApi {
  /** `events` leads to a `WorkerEvents`. */
  start(module: WebAssembly.Module, events: MessagePort): Promise<void>;
  call(method: string, request: string, parts: Part[]): Promise<Answer | ReadFailure>;
  cancel(): void;
}
