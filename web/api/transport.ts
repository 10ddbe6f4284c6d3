// Carries the requests that Go builds, and brings the answers back for Go to read.
import { refusal } from "./errors.ts";
import { isNode } from "./node.ts";
import { split } from "./options.ts";
import type { Answer, Outcome, Outgoing } from "./protocol.ts";
import type { Scheduler } from "./scheduler.ts";
import type { Connection } from "./types.ts";

const USUAL_TIMEOUT_MS = 5 * 60_000;
const DIAGNOSIS_MS = 5000;

type Bytes = Uint8Array<ArrayBuffer>;

/** Builds one of the requests that need no bundle, sends it, and returns what Go makes of the answer. */
export async function ask(scheduler: Scheduler, what: string, connection: Connection, details: object = {}): Promise<Answer & { request: Outgoing }> {
  const { url, token, headers, allowHttp, signal } = connection;
  const [, options] = split({ ...details, url, token, headers, allowHttp } as Connection);
  const built = await scheduler.run((engine) => engine.call("request", { text: what, options }), { signal });
  const request = built.result as Outgoing;
  return { ...(await exchange(scheduler, request, built.data, connection)), request };
}

/** Sends a request once. Go turns every outcome but success into a refusal. */
export async function exchange(scheduler: Scheduler, request: Outgoing, body: Blob | undefined, connection: Connection): Promise<Answer> {
  if (request.probe) await exchange(scheduler, request.probe, undefined, connection);
  if (connection.signal?.aborted) throw refusal("cancelled", "Nothing was sent.");
  const [outcome, reply] = await carry(request, body, connection);
  const origin = isNode ? undefined : location.origin;
  return scheduler.run((engine) => engine.call("interpret", { options: { request, outcome: { ...outcome, origin } } }, [reply]));
}

async function carry(request: Outgoing, body: Blob | undefined, connection: Connection): Promise<[Outcome, Bytes]> {
  const { signal, onProgress, cookies, timeout = USUAL_TIMEOUT_MS } = connection;
  const stop = new AbortController();
  const timer = setTimeout(() => {
    stop.abort();
  }, timeout);
  const outcome: Outcome = {};
  try {
    // fetch cannot tell how much has gone. XMLHttpRequest can, but it follows redirects.
    onProgress?.({ stage: "sending", done: 0, total: 0 });
    const response = await fetch(request.url, {
      method: request.method, headers: request.headers, body, redirect: "manual", cache: "no-store", referrerPolicy: "no-referrer",
      credentials: cookies ? "include" : "omit", signal: AbortSignal.any(signal ? [signal, stop.signal] : [stop.signal]),
    });
    if (response.type === "opaqueredirect") return [{ failure: "redirect" }, new Uint8Array()];
    outcome.status = response.status;
    outcome.contentType = response.headers.get("content-type") ?? "";
    outcome.retryAfter = response.headers.get("retry-after") ?? "";
    const reply = await readUpTo(response, request.replyLimit, onProgress);
    return reply ? [outcome, reply] : [{ ...outcome, failure: "endless" }, new Uint8Array()];
  } catch (cause) {
    if (signal?.aborted) outcome.failure = "cancelled";
    else if (stop.signal.aborted) outcome.failure = "timeout";
    else outcome.failure = outcome.status ? "broken" : await diagnose(request.url, cause);
    return [outcome, new Uint8Array()];
  } finally {
    clearTimeout(timer);
    stop.abort(); // hangs up on an answer that is still coming
  }
}

async function readUpTo(response: Response, limit: number, onProgress: Connection["onProgress"]): Promise<Bytes | undefined> {
  const reader = response.body?.getReader();
  const chunks: Bytes[] = [];
  const total = Number(response.headers.get("content-length"));
  for (let done = 0, chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    if ((done += chunk.value.length) > limit) return undefined;
    chunks.push(chunk.value);
    onProgress?.({ stage: "receiving", done, total });
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/** A browser hides why a request failed. One that asks to read nothing tells a CORS block from no connection. */
async function diagnose(url: string, cause: unknown): Promise<Outcome["failure"]> {
  if (isNode) {
    const code = String((cause as { cause?: { code?: string } }).cause?.code);
    return /ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_(HEADERS|BODY)_TIMEOUT|HPE_/.test(code) ? "broken" : "no_connection";
  }
  const { origin } = new URL(url);
  try {
    await fetch(origin, { mode: "no-cors", credentials: "omit", cache: "no-store", referrerPolicy: "no-referrer", signal: AbortSignal.timeout(DIAGNOSIS_MS) });
  } catch {
    return "no_connection";
  }
  return origin === location.origin ? "broken" : "cors";
}
