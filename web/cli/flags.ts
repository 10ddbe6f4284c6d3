// A flag is declared once, for both the parser and --help.
import { usage } from "./failure.ts";

export interface Flag {
  type: "boolean" | "string";
  short?: string;
  multiple?: boolean;
  /** What --help calls its value. */
  value?: string;
  help: string;
}

export type Flags = Record<string, Flag>;

export type Values<F extends Flags> = {
  [Name in keyof F]?: F[Name] extends { type: "boolean" } ? boolean : F[Name] extends { multiple: true } ? string[] : string;
};

export const toggle = (help: string, short?: string) => ({ type: "boolean" as const, help, ...(short && { short }) });
export const single = (value: string, help: string, short?: string) => ({ type: "string" as const, value, help, ...(short && { short }) });
export const repeated = (value: string, help: string) => ({ type: "string" as const, multiple: true as const, value, help });

export const commonFlags = {
  json: toggle("Print one JSON object"),
  help: toggle("Show this help", "h"),
};

export function required(flag: string, value: string | undefined): string {
  if (!value) throw usage(`--${flag} is required.`);
  return value;
}

export function oneOf<Choice extends string>(flag: string, value: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((candidate) => candidate === value);
  if (!choice) throw usage(`--${flag} does not take "${value}".`, `Choose one of: ${choices.join(", ")}.`);
  return choice;
}

export function wholeNumber(flag: string, value: string | undefined): number | undefined {
  if (value === undefined) return undefined;
  if (!/^\d{1,15}$/.test(value)) throw usage(`--${flag} takes a whole number, not "${value}".`);
  return Number(value);
}

/** Both `--omit a,b` and `--omit a --omit b`. */
export function commaSeparated(values: string[] | undefined): string[] | undefined {
  return values?.flatMap((value) => value.split(",")).map((value) => value.trim());
}

export function pairs(flag: string, values: string[] | undefined, separator: string): [string, string][] {
  return (values ?? []).map((pair) => {
    const at = pair.indexOf(separator);
    // The text is not repeated, since a header can hold a credential.
    if (at < 1) throw usage(`--${flag} takes NAME${separator}VALUE.`);
    return [pair.slice(0, at).trim(), pair.slice(at + 1).trim()];
  });
}
