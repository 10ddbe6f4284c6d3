import type { CallOptions } from "../api/types.ts";
import type { Failure } from "../views/job.ts";
import { size } from "../views/wording.ts";

export function refusal(code: string, message: string, hint: string): Error & Failure {
  return Object.assign(new Error(message), { code, hint });
}

/** Stops reading at `limit`, whatever length the server declares. */
export async function fetchBundle(url: string, limit: number, { signal, onProgress }: CallOptions): Promise<Blob> {
  const unreachable = (cause: string) =>
    refusal("download_failed", `The bundle could not be fetched: ${cause}.`, "Check its address and, if it is on another origin, that CORS allows this one.");
  const lost = (): never => {
    throw signal?.aborted ? refusal("cancelled", "The download was cancelled.", "Start it again when you are ready.") : unreachable("there is no connection");
  };
  const response = await fetch(url, { signal }).catch(lost);
  if (!response.ok || !response.body) throw unreachable(`the server answered ${response.status}`);

  const reader = response.body.getReader();
  const total = Number(response.headers.get("content-length"));
  const chunks: BlobPart[] = [];
  for (let done = 0; ; ) {
    const { value } = await reader.read().catch(lost);
    if (!value) return new Blob(chunks);
    if (Math.max(total, (done += value.length)) > limit) {
      void reader.cancel();
      throw refusal("too_large", `The bundle is larger than the ${size(limit)} that a preview opens.`, "Open it in Unbale's page or on its command line.");
    }
    chunks.push(value);
    onProgress?.({ stage: "receiving", done, total });
  }
}
