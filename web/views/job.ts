import type { ReactiveController, ReactiveControllerHost } from "lit";
import type { CallOptions, Progress } from "../api/types.ts";

export interface Failure {
  code: string;
  message: string;
  hint: string;
}

export function toFailure(error: unknown): Failure {
  const { code, message = String(error), hint } = error as Partial<Failure>;
  return typeof code === "string" && hint ? { code, message, hint } : { code: "internal", message, hint: "Try again. If it happens again, please report it." };
}

/** One piece of asynchronous work, as a view shows it. A new run supersedes the one before. */
export class Job<T> implements ReactiveController {
  value?: T;
  failure?: Failure;
  progress?: Progress;

  readonly #host: ReactiveControllerHost;
  #running?: AbortController;
  #work?: (call: CallOptions) => Promise<T>;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
    host.addController(this);
  }

  get busy(): boolean {
    return this.#running !== undefined;
  }

  /** The last value stays until the new one is there, so that a view does not flicker. */
  run(work: (call: CallOptions) => Promise<T>): void {
    this.#running?.abort();
    const running = (this.#running = new AbortController());
    const update = (state: Partial<Job<T>>, finished: boolean) => {
      if (this.#running !== running) return;
      if (finished) this.#running = undefined;
      Object.assign(this, state);
      this.#host.requestUpdate();
    };
    this.#work = work;
    update({ failure: undefined, progress: undefined }, false);
    const onProgress = (progress: Progress) => {
      update({ progress }, false);
    };
    work({ signal: running.signal, onProgress }).then(
      (value) => {
        update({ value }, true);
      },
      (error: unknown) => {
        update({ value: undefined, failure: toFailure(error) }, true);
      },
    );
  }

  readonly retry = (): void => {
    if (this.#work) this.run(this.#work);
  };

  /** The work still gets to say how it ended: a cancelled upload may have arrived. */
  readonly cancel = (): void => {
    this.#running?.abort();
  };

  readonly reset = (): void => {
    this.cancel();
    this.#running = this.#work = this.value = this.failure = undefined;
    this.#host.requestUpdate();
  };

  hostDisconnected(): void {
    this.cancel();
  }
}
