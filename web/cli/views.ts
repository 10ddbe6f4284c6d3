// Lines that several commands print.
import type { Report, ReportItem } from "../api/index.ts";
import { styled, type Line, type Style } from "./terminal.ts";

const OUTCOME_STYLES: Record<ReportItem["outcome"], Style> = { kept: "green", changed: "yellow", dropped: "red" };
const LABEL_WIDTH = 14;

export function number(count: number): string {
  return count.toLocaleString("en");
}

export function size(bytes: number): string {
  if (bytes < 1000) return `${bytes} bytes`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** Such as "messages 14, tools 5", without the zeros. */
export function tally(counts: object): string {
  return (Object.entries(counts) as [string, number][]).filter(([, count]) => count > 0).map(([kind, count]) => `${kind} ${number(count)}`).join(", ");
}

/** A labelled value, or no line if there is none. */
export function field(label: string, value: string | undefined): Line[] {
  return value ? [[styled("dim", `${label} `.padEnd(LABEL_WIDTH)), value]] : [];
}

export function warningLines(warnings: string[]): Line[] {
  return warnings.map((warning) => [styled("yellow", "warning: "), warning]);
}

export function place({ file, path }: { file?: string; path: string }): string {
  return [file, path].filter(Boolean).join(" ") || "the file";
}

export function reportLines({ items, credentials, warnings }: Report): Line[] {
  const itemLines = ({ outcome, count, kind, reason, names, paths }: ReportItem): Line[] => {
    const examples = outcome === "kept" ? undefined : (names?.length ? names : paths)?.join(", ");
    return [
      [styled(OUTCOME_STYLES[outcome], outcome.padEnd(8)), styled("bold", `${number(count).padStart(6)} ${kind}`), reason && `: ${reason}`],
      ...(examples ? [[" ".repeat(15), styled("dim", examples)]] : []),
    ];
  };
  return [...items.flatMap(itemLines), ...field("Credentials to enter at the destination:", credentials.join(", ")), ...warningLines(warnings)];
}
