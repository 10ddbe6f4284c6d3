// Where an export goes, in which format and under which password.
import { UnbaleError, type ExportOptions, type FormatId, type Output } from "../api/index.ts";
import type { Context, Result } from "./command.ts";
import { exportOptions, type ExportValues } from "./export-options.ts";
import { usage } from "./failure.ts";
import { oneOf } from "./flags.ts";
import { checkOutput, isFolder, save } from "./output.ts";
import { askSecret, canAsk } from "./prompt.ts";
import { styled, tell } from "./terminal.ts";
import { reportLines, size } from "./views.ts";

export class Destination {
  readonly #flags: ExportValues;
  readonly #context: Context;
  /** Asked for once, however many files there are. */
  #password?: Promise<string>;

  constructor(flags: ExportValues & { json?: boolean }, context: Context) {
    this.#flags = flags;
    this.#context = context;
    if (flags.output === undefined) return;
    checkOutput(flags.output, flags);
    if (/\.age$/i.test(flags.output) && !flags.encrypt && !flags.recipient) {
      throw usage(`${flags.output} is named as an age file, but would not be one.`, "Use --encrypt or --recipient KEY.");
    }
  }

  /** The options to plan an export with, which needs no password. */
  async unsealed(source: FormatId): Promise<ExportOptions> {
    return { ...this.#context.call, ...(await exportOptions(this.#flags)), format: await this.#format(source) };
  }

  async sealed(source: FormatId): Promise<ExportOptions> {
    const options = await this.unsealed(source);
    const { formats } = await this.#context.unbale();
    const alwaysSealed = formats.some(({ id, sealed }) => sealed && id === options.format);
    if (!alwaysSealed && (!this.#flags.encrypt || this.#flags.recipient)) return options;
    return { ...options, password: await (this.#password ??= newPassword(this.#context)) };
  }

  async save({ file, report }: Output, format: FormatId | undefined): Promise<Result> {
    this.#context.call.signal.throwIfAborted();
    const output = await save(file, this.#flags.output ?? "-", this.#flags.force);
    const { formats } = await this.#context.unbale();
    const steps = formats.find(({ id }) => id === format)?.steps ?? [];
    return {
      json: { report, output, format, size: file.size },
      lines: [...reportLines(report), [], [styled("green", "Wrote "), `${output} (${size(file.size)})`], ...steps.map((step) => [`  ${step}`])],
      aside: output === "-",
    };
  }

  async #format(source: FormatId): Promise<FormatId> {
    const { to, output = "-", gzip } = this.#flags;
    const unbale = await this.#context.unbale();
    if (to !== undefined) return oneOf("to", to, unbale.formats.map(({ id }) => id));
    if (output === "-" || isFolder(output)) return source;
    const named = await unbale.formatOf(gzip ? output.replace(/\.gz$/i, "") : output);
    if (named) return named;
    if (!/\.zip(\.age)?$/i.test(output)) {
      const extensions = unbale.formats.map(({ extension }) => extension).join(", ");
      throw usage(`The name ${output} does not say which format to write.`, `Use --to FORMAT, or end it in one of: ${extensions}.`);
    }
    if (unbale.formats.some(({ id, extension }) => id === source && extension.endsWith(".zip"))) return source;
    tell([styled("yellow", "note: "), "Writing an Agentfy package. For an OpenClaw workspace, use --to openclaw."]);
    return "agentfy";
  }
}

async function newPassword(context: Context): Promise<string> {
  const given = process.env.UNBALE_NEW_PASSWORD;
  if (given) return given;
  if (!canAsk()) {
    throw new UnbaleError({ code: "new_password_required", message: "The output is encrypted, so it needs a new password.", hint: "Give one of at least 12 characters." });
  }
  const unbale = await context.unbale();
  for (;;) {
    const password = await askSecret("New password: ", context.call.signal);
    const { strength, reason } = await unbale.judgePassword(password);
    if (strength === "refused" || strength === "weak") tell([styled("yellow", `${strength}: `), reason]);
    if (strength === "refused") continue;
    if (password === (await askSecret("Once more: ", context.call.signal))) return password;
    tell(["The two differ."]);
  }
}
