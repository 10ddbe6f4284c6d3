import type { Engine } from "./engine.ts";
import { refusal } from "./errors.ts";
import { HeldInput } from "./input.ts";
import type { Answer, Request } from "./protocol.ts";
import type { Scheduler } from "./scheduler.ts";
import type * as api from "./types.ts";

let lastNumber = 0;

/** Parts the options that stay in JavaScript from those that go to Go, which checks them. */
export function split(options: api.CallOptions & { agent?: string | number }): [api.CallOptions, object] {
  const { signal, onProgress, ...rest } = options;
  try {
    // The copy keeps a queued call from seeing later changes to the caller's object.
    const copy = JSON.parse(JSON.stringify(rest)) as typeof rest;
    return [{ signal, onProgress }, typeof copy.agent === "number" ? { ...copy, agent: String(copy.agent) } : copy];
  } catch {
    throw refusal("bad_option", "The options must be plain data.");
  }
}

function toOutput({ result, data }: Answer): api.Output {
  const { fileName, report } = result as api.Plan;
  return { file: new File(data ? [data] : [], fileName, { type: "application/octet-stream" }), report };
}

export class OpenBundle implements api.Bundle {
  summary!: api.Summary;

  readonly #number = ++lastNumber;
  readonly #scheduler: Scheduler;
  /** What it takes to open the bundle again in a fresh worker. Dropped on closing, password and all. */
  #source?: { input: HeldInput; options: object };

  private constructor(scheduler: Scheduler, input: HeldInput, options: object) {
    this.#scheduler = scheduler;
    this.#source = { input, options };
  }

  static async open(scheduler: Scheduler, input: api.Input, options: api.OpenOptions): Promise<OpenBundle> {
    const [control, rest] = split(options);
    const bundle = new OpenBundle(scheduler, new HeldInput(input), rest);
    try {
      await scheduler.run((engine) => bundle.#load(engine), control);
    } catch (error) {
      void bundle.close(); // a cancel can come just too late to stop the opening
      throw error;
    }
    return bundle;
  }

  async list(kind: api.ListKind, options: api.ListOptions = {}): Promise<api.Page> {
    return (await this.#call("list", options, { text: kind })).result as api.Page;
  }

  async validate(options: api.CallOptions = {}): Promise<api.Validation> {
    return (await this.#call("validate", options)).result as api.Validation;
  }

  async scan(options: api.CallOptions = {}): Promise<api.Scan> {
    return (await this.#call("scan", options)).result as api.Scan;
  }

  async plan(options: api.ExportOptions = {}): Promise<api.Plan> {
    return (await this.#call("plan", options)).result as api.Plan;
  }

  async export(options: api.ExportOptions = {}): Promise<api.Output> {
    return toOutput(await this.#call("export", options));
  }

  async diff(other: api.Bundle, options: api.CallOptions = {}): Promise<api.Diff> {
    return (await this.#call("diff", options, {}, other)).result as api.Diff;
  }

  async merge(newer: api.Bundle, options: api.ExportOptions = {}): Promise<api.Output> {
    return toOutput(await this.#call("merge", options, {}, newer));
  }

  async close(): Promise<void> {
    if (!this.#source) return;
    this.#source = undefined;
    await this.#scheduler.release(this.#number);
  }

  #call(method: string, options: api.CallOptions, request: Request = {}, other: api.Bundle = this): Promise<Answer> {
    if (!(other instanceof OpenBundle) || other.#scheduler !== this.#scheduler) {
      throw refusal("bad_option", "The other bundle must come from the same Unbale instance.");
    }
    if (!this.#source || !other.#source) throw refusal("closed");
    const [control, rest] = split(options);
    return this.#scheduler.run(async (engine) => {
      await this.#load(engine);
      await other.#load(engine);
      if (control.signal?.aborted) throw refusal("cancelled");
      return engine.call(method, { ...request, bundle: this.#number, other: other.#number, options: rest });
    }, control);
  }

  async #load(engine: Engine): Promise<void> {
    if (engine.bundles.has(this.#number)) return;
    if (!this.#source) throw refusal("closed");
    const { input, options } = this.#source;
    // Go says what is too large, and which files never travel, before any is read.
    const request = { bundle: this.#number, paths: input.paths, sizes: input.sizes, options };
    const skipped = (await engine.call("admit", request)).result as number[] | undefined;
    // If the first opening fails there is no bundle, so only then may the bytes be lent.
    const former = this.summary as api.Summary | undefined;
    const answer = await engine.call("open", request, await input.read(new Set(skipped), !former));
    input.restore(answer.buffers);
    const summary = answer.result as api.Summary;
    if (former && former.sha256 !== summary.sha256) throw refusal("unreadable");
    engine.bundles.add(this.#number);
    this.summary = former ?? summary;
  }
}
