import type { CallOptions, Unbale, UnbaleError } from "../api/index.ts";
import { Exit, explain, statusOf } from "./failure.ts";
import type { commonFlags, Flags, Values } from "./flags.ts";
import { print, printJson, styled, tell, type Line } from "./terminal.ts";

export interface Context {
  /** Starts the module when first called. */
  unbale(): Promise<Unbale>;
  /** Progress and interruption, for any call of the API. */
  call: Required<CallOptions>;
}

/** What a command found, for programs and for people. */
export interface Result {
  json: object;
  lines: Line[];
  status?: number;
  /** Standard output holds a file, so the lines go to standard error. */
  aside?: boolean;
}

export interface Command<F extends Flags = Flags> {
  summary: string;
  /** The operands' names. A last one that ends in `...` may repeat. */
  operands: string[];
  /** The flags that the usage line shows. */
  synopsis?: string;
  flags: F;
  examples: string[];
  run(operands: string[], flags: Values<F> & Values<typeof commonFlags>, context: Context): Promise<Result>;
}

export function defineCommand<F extends Flags>(command: Command<F>): Command {
  return command;
}

export function failed(error: UnbaleError, status = statusOf(error)): Result {
  const place = error.path ? ` (at ${error.path})` : "";
  return {
    json: { error },
    lines: [[styled("red", "error: "), error.message, place, styled("dim", ` [${error.code}]`)], [error.hint]],
    status,
    aside: true,
  };
}

export function show({ json, lines, aside }: Result, asJson = false): void {
  if (asJson) printJson(json);
  else if (aside) tell(...lines);
  else print(lines);
}

/** Runs a step for each file. One that is refused does not stop the others. */
export async function eachFile(files: string[], context: Context, step: (file: string) => Promise<Result>): Promise<Result> {
  const [only] = files;
  if (only !== undefined && files.length === 1) return step(only);
  const results: (Result & { file: string })[] = [];
  for (const file of files) {
    const result = await step(file).catch((error: unknown) => {
      const failure = failed(explain(error));
      if (failure.status === Exit.usage || context.call.signal.aborted) throw error;
      return failure;
    });
    results.push({ ...result, file });
  }
  return {
    json: { files: results.map(({ file, json }) => ({ file, ...json })) },
    lines: results.flatMap(({ file, lines }) => [[], [styled("bold", `${file}:`)], ...lines]).slice(1),
    status: [Exit.refused, Exit.unsearched].find((status) => results.some((result) => result.status === status)),
  };
}
