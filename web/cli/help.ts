import type { Command } from "./command.ts";
import { commonFlags, type Flag } from "./flags.ts";
import { styled, type Line } from "./terminal.ts";

function columns(rows: [string, string][]): Line[] {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.map(([name, text]) => [`  ${name.padEnd(width)}  ${text}`]);
}

function section(title: string, lines: Line[]): Line[] {
  return [[], [styled("bold", `${title}:`)], ...lines];
}

function exampleLines(examples: string[]): Line[] {
  return section("Examples", examples.map((example) => [`  unbale ${example}`]));
}

export function usageLine(name: string, { operands, synopsis }: Command): string {
  return ["unbale", name, ...operands, synopsis, "[options]"].filter(Boolean).join(" ");
}

export function commandHelp(name: string, command: Command): Line[] {
  const row = ([flag, { short, value, help }]: [string, Flag]): [string, string] =>
    [`${short ? `-${short},` : "   "} --${flag} ${value ?? ""}`, help];
  return [
    [`${command.summary}.`],
    ...section("Usage", [[`  ${usageLine(name, command)}`]]),
    ...exampleLines(command.examples),
    ...section("Options", columns(Object.entries({ ...command.flags, ...commonFlags }).map(row))),
  ];
}

export function overview(commands: ReadonlyMap<string, Command>): Line[] {
  return [
    ["Opens, checks, converts and encrypts the archives of AI agents."],
    ...section("Usage", [["  unbale COMMAND [options]"], ["  unbale COMMAND --help"], ["  unbale --version"]]),
    ...section("Commands", columns([...commands].map(([name, { summary }]) => [name, summary]))),
    ...exampleLines(["inspect agent.af", "convert agent.af -o agent.eliza-agent", "scan uploads/*.af --fail-on low"]),
    [],
    ["A FILE may be a folder, or - for standard input."],
    ...section("Environment", columns([
      ["UNBALE_PASSWORD", "Opens an encrypted input. A terminal asks if it is not set"],
      ["UNBALE_NEW_PASSWORD", "Seals an encrypted output. A terminal asks if it is not set"],
      ["UNBALE_TOKEN", "The bearer token for a server"],
      ["NO_COLOR", "Turns colour off"],
    ])),
    ...section("Exit status", columns([
      ["0", "Done"],
      ["1", "Refused, invalid, or a finding that fails scan"],
      ["2", "Wrong usage"],
      ["3", "scan could not search everything"],
    ])),
  ];
}
