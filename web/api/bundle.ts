import type { Engine } from "./engine.ts";
import { refusal } from "./errors.ts";
import { HeldInput } from "./input.ts";
import { split } from "./options.ts";
import type { Answer, Outgoing, Request } from "./protocol.ts";
import type { Scheduler } from "./scheduler.ts";
import { ask, exchange } from "./transport.ts";
import type * as api from "./types.ts";

let lastNumber = 0;

function toOutput({ result, data }: Answer): api.Output {
  const { fileName, report } = result as api.Plan;
  return { file: new File(data ? [data] : [], fileName, { type: "application/octet-stream" }), report };
}

function toPrepared({ result, data = new Blob() }: Answer): api.Prepared {
  const { url, method, headers, host, disclosure, report, expected } = result as api.Prepared;
  return { url, method, headers, body: data, host, disclosure, report, expected };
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

  async overview(options: api.CallOptions = {}): Promise<api.Overview> {
    return (await this.#call("overview", options)).result as api.Overview;
  }

  async character(options: api.CallOptions = {}): Promise<api.Character | undefined> {
    return ((await this.#call("character", options)).result as api.Character | null) ?? undefined;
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

  async prepare(options: api.SendOptions): Promise<api.Prepared> {
    return toPrepared(await this.#call("prepare", options));
  }

  async send(options: api.SendOptions): Promise<api.Receipt> {
    return this.#deliver(await this.#call("prepare", options), options);
  }

  async apply(options: api.ApplyOptions): Promise<api.Receipt> {
    const { saveOld } = options as Partial<api.ApplyOptions>;
    if (typeof saveOld !== "function") throw refusal("bad_option", "apply needs saveOld, to keep the character that it replaces.");
    return this.#deliver(await this.#call("preparePersonality", options), options, async () => {
      const { data } = await ask(this.#scheduler, "character", options);
      await saveOld(new File(data ? [data] : [], "previous-character.json", { type: "application/json" }));
    });
  }

  async #deliver(answer: Answer, options: api.Connection & Pick<api.SendOptions, "confirm">, first?: () => Promise<void>): Promise<api.Receipt> {
    const prepared = toPrepared(answer);
    if (options.confirm && !(await options.confirm(prepared))) throw refusal("cancelled", "Nothing was sent.");
    await first?.();
    const { result } = await exchange(this.#scheduler, answer.result as Outgoing, prepared.body, options);
    return { ...(result as api.Receipt), report: prepared.report };
  }

  async diff(other: api.Bundle, options: api.CallOptions = {}): Promise<api.Diff> {
    return (await this.#call("diff", options, {}, other)).result as api.Diff;
  }

  async merge(newer: api.Bundle, options: api.ExportOptions = {}): Promise<api.Output> {
    return toOutput(await this.#call("merge", options, {}, newer));
  }

  async close(): Promise<void> {
    const input = this.#source?.input;
    if (!input) return;
    this.#source = undefined;
    await this.#scheduler.release(this.#number);
    input.release();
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
    const request = { bundle: this.#number, files: input.files, sizes: input.sizes, options };
    const skipped = (await engine.call("admit", request)).result as number[] | undefined;
    // If the first opening fails there is no bundle, so only then may the bytes be lent.
    const former = this.summary as api.Summary | undefined;
    const answer = await engine.call("open", request, input.take(new Set(skipped), !former));
    input.restore(answer.parts);
    const summary = answer.result as api.Summary;
    if (former && former.sha256 !== summary.sha256) throw refusal("unreadable");
    engine.bundles.add(this.#number);
    this.summary = former ?? summary;
  }
}
