#!/usr/bin/env node
import { parseArgs } from "node:util";
import { version } from "../../package.json";
import { createUnbale, type Unbale } from "../api/index.ts";
import { failed, show, type Command, type Context, type Result } from "./command.ts";
import { apply } from "./commands/apply.ts";
import { convert } from "./commands/convert.ts";
import { diff } from "./commands/diff.ts";
import { inspect } from "./commands/inspect.ts";
import { list } from "./commands/list.ts";
import { merge } from "./commands/merge.ts";
import { pull } from "./commands/pull.ts";
import { scan } from "./commands/scan.ts";
import { send } from "./commands/send.ts";
import { serve } from "./commands/serve.ts";
import { validate } from "./commands/validate.ts";
import { Exit, explain, usage } from "./failure.ts";
import { commonFlags, type Values } from "./flags.ts";
import { commandHelp, overview, usageLine } from "./help.ts";
import { unwritable } from "./output.ts";
import { showProgress } from "./terminal.ts";

const commands = new Map(Object.entries({ inspect, list, validate, scan, convert, diff, merge, send, apply, pull, serve }));

function parse(args: string[], command: Command) {
  if (args.some((arg) => /^--((new-)?password|token)(=|$)/.test(arg))) {
    throw usage("Passwords and tokens are never taken from arguments, which other users can see.", "Set UNBALE_PASSWORD, UNBALE_NEW_PASSWORD or UNBALE_TOKEN.");
  }
  try {
    return parseArgs({ args, options: { ...command.flags, ...commonFlags }, allowPositionals: true });
  } catch (error) {
    throw usage((error as Error).message.replace(/\. To specify a positional.*/s, ".").replaceAll("\n", " "));
  }
}

async function run([name, ...args]: string[], context: Context): Promise<Result> {
  if (name === "--version" || name === "-v") return { json: { version }, lines: [[version]] };
  if (name === "help" && args[0]) return run([args[0], "--help"], context);
  if (name === undefined) return { json: {}, lines: overview(commands), status: Exit.usage, aside: true };
  if (["--help", "-h", "help"].includes(name)) return { json: { commands: [...commands.keys()] }, lines: overview(commands) };

  const command = commands.get(name);
  if (!command) throw usage(`There is no command "${name}".`, `Choose one of: ${[...commands.keys()].join(", ")}.`);
  const { values, positionals } = parse(args, command);
  if (values.help) return { json: { usage: usageLine(name, command), flags: command.flags }, lines: commandHelp(name, command) };

  // An unset variable in a script must not quietly turn encryption or a filter off.
  const [empty] = Object.entries(values).find(([, value]) => [value].flat().some((text: unknown) => text === "")) ?? [];
  if (empty) throw usage(`--${empty} is empty.`, "Give it a value, or leave it out.");
  const extra = positionals.length - command.operands.length;
  if (extra < 0 || (extra > 0 && !command.operands.at(-1)?.endsWith("..."))) {
    throw usage(`Too ${extra < 0 ? "few" : "many"} operands.`, `Usage: ${usageLine(name, command)}`);
  }
  if (positionals.filter((operand) => operand === "-").length > 1) throw usage("Standard input can be read only once.");
  return command.run(positionals, values as Values<never>, context);
}

const interruption = new AbortController();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.once(signal, () => {
    interruption.abort();
  });
}
// A reader that has seen enough, such as `head`, is no failure of ours.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  process.exitCode = Exit.refused;
  show(failed(unwritable("standard output", error)));
});

let unbale: Promise<Unbale> | undefined;
const args = process.argv.slice(2);
const result = await run(args, {
  unbale: () => (unbale ??= createUnbale()),
  call: { signal: interruption.signal, onProgress: showProgress },
}).catch((error: unknown) => failed(explain(error), interruption.signal.aborted ? Exit.interrupted : undefined));
process.exitCode = result.status ?? Exit.done;
show(result, args.includes("--json"));
await unbale?.then((started) => started.close(), () => undefined); // a failure to start has been shown
