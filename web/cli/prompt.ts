import { createInterface } from "node:readline/promises";
import { clearProgress, printable } from "./terminal.ts";

export function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Reads one line from the terminal. Given no output, readline echoes nothing. */
async function ask(question: string, signal: AbortSignal, output?: NodeJS.WriteStream): Promise<string> {
  clearProgress();
  const lines = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 });
  // While it reads, Ctrl-C and Ctrl-D only close it.
  const interrupt = () => process.emit("SIGINT");
  lines.once("close", interrupt);
  try {
    if (!output) process.stderr.write(printable(question));
    return await lines.question(printable(question), { signal });
  } finally {
    lines.off("close", interrupt).close();
    if (!output) process.stderr.write("\n");
  }
}

export function askSecret(question: string, signal: AbortSignal): Promise<string> {
  return ask(question, signal);
}

export async function askYes(question: string, signal: AbortSignal): Promise<boolean> {
  return /^y(es)?$/i.test((await ask(`${question} [y/N] `, signal, process.stderr)).trim());
}
