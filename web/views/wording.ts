// How numbers, dates and the API's names read on screen.
import type { Counts, FormatInfo, Place } from "../api/types.ts";

const numbers = new Intl.NumberFormat("en");
const days = new Intl.DateTimeFormat("en", { dateStyle: "medium" });
const moments = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

export const number = (value: number): string => numbers.format(value);

export const plural = (count: number, one: string, many = `${one}s`): string => `${number(count)} ${count === 1 ? one : many}`;

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** The start of a list of `total` names, and a word on the rest. */
export function firstFew(names: string[], most: number, total = names.length): string[] {
  return total > most ? [...names.slice(0, most), `and ${number(total - most)} more`] : names;
}

export function size(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  const amount = bytes / 1000 ** power;
  return `${amount.toFixed(power > 0 && amount < 100 ? 1 : 0)} ${["B", "kB", "MB", "GB"][power] ?? ""}`;
}

function formatTime(format: Intl.DateTimeFormat, iso = ""): string {
  const time = Date.parse(iso);
  return Number.isNaN(time) ? iso : format.format(time);
}

export const day = (iso?: string): string => formatTime(days, iso);
export const moment = (iso?: string): string => formatTime(moments, iso);

export const formatName = (formats: FormatInfo[], id: string): string => formats.find((format) => format.id === id)?.name ?? id;

export const COUNTED: (keyof Counts)[] = ["memories", "conversations", "messages", "documents", "skills", "tools", "schedules"];

export const PLACES: Record<Place, string> = {
  instructions: "Instructions",
  persona: "Persona",
  user: "About its user",
  context: "Always in context",
  recall: "Recalled on demand",
};
