import type { Unbale } from "../api/types.ts";

/** Starts Unbale on first use, and again on the next if that failed. */
export function shared(start: () => Promise<Unbale>): () => Promise<Unbale> {
  let started: Promise<Unbale> | undefined;
  return () => (started ??= start().catch((error: unknown) => {
    started = undefined;
    throw error;
  }));
}
