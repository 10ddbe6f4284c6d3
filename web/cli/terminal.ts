// All that the command prints passes through here, so that an archive's text can never drive the terminal.
import { writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { styleText } from "node:util";
import type { Progress } from "../api/index.ts";

export type Style = "bold" | "dim" | "red" | "green" | "yellow";
export type Cell = string | { text: string; style: Style };
export type Line = Cell[];

/** Controls, direction changes and invisible characters, but for the two joiners that emoji and Persian need. */
const UNPRINTABLE = /(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;
const SHORT_ESCAPES: Partial<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
const PROGRESS_INTERVAL_MS = 100;

function escapeAsJson(character: string): string {
  return character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => SHORT_ESCAPES[character] ?? escapeAsJson(character));
}

export function styled(style: Style, text: string): Cell {
  return { text, style };
}

/** On a file, Node's own stream takes a short write, as onto a full disk, for a whole one. */
export function writeOut(data: string | Uint8Array, done?: (error?: Error | null) => void): void {
  const stream: NodeJS.WritableStream = process.stdout;
  if (stream instanceof Socket) {
    stream.write(data, done);
    return;
  }
  try {
    writeFileSync(process.stdout.fd, data);
    done?.();
  } catch (error) {
    if (done) done(error as Error);
    else stream.emit("error", error);
  }
}

export function print(lines: Line[], stream: NodeJS.WriteStream = process.stdout): void {
  const coloured = stream.isTTY && stream.hasColors(); // hasColors honours NO_COLOR
  const spell = (cell: Cell) => {
    if (typeof cell === "string") return printable(cell);
    return coloured ? styleText(cell.style, printable(cell.text), { validateStream: false }) : printable(cell.text);
  };
  clearProgress();
  const text = lines.map((line) => `${line.map(spell).join("")}\n`).join("");
  if (stream === process.stdout) writeOut(text);
  else stream.write(text);
}

/** Says something beside the result, on standard error. */
export function tell(...lines: Line[]): void {
  print(lines, process.stderr);
}

export function printJson(value: object): void {
  // JSON.stringify has escaped the line feeds within strings, so those left are its indentation.
  const text = JSON.stringify(value, null, 2).replace(UNPRINTABLE, (character) => (character === "\n" ? character : escapeAsJson(character)));
  clearProgress();
  writeOut(`${text}\n`);
}

let shown: { stage: string; at: number } | undefined;

export function showProgress({ stage, done, total }: Progress): void {
  if (!process.stderr.isTTY || process.env.TERM === "dumb") return;
  if (shown?.stage === stage && performance.now() - shown.at < PROGRESS_INTERVAL_MS) return;
  clearProgress();
  shown = { stage, at: performance.now() };
  process.stderr.write(total ? `${stage} ${Math.floor((100 * done) / total)}%` : `${stage}…`);
}

export function clearProgress(): void {
  if (!shown) return;
  shown = undefined;
  process.stderr.cursorTo(0);
  process.stderr.clearLine(0);
}
