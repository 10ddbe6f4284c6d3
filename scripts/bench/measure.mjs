// What the benchmarks share.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** Returns a function that gives the module's memory in Node, as the latest answer of any worker states it. */
export function watchMemory() {
  let memory = 0;
  process.on("worker", (worker) => worker.on("message", (message) => (memory = message.value?.memory ?? memory)));
  return () => memory;
}

/** The same for a page, in which its source is run. */
export function watchMemoryInPage() {
  let memory = 0;
  globalThis.Worker = class extends Worker {
    constructor(url) {
      super(url);
      this.addEventListener("message", ({ data }) => (memory = data.value?.memory ?? memory));
    }
  };
  return () => memory;
}

const TYPES = { "": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

/** Serves on loopback whatever `find` gives for a request: bytes, or the path of a file. */
export async function serve(find) {
  const server = createServer(async (request, response) => {
    try {
      const found = await find(request.url, request);
      const body = typeof found === "string" ? readFileSync(found) : found;
      response.writeHead(200, { "content-type": TYPES[extname(request.url)] ?? "application/octet-stream" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/`, close: () => server.close() };
}

export const BLANK_PAGE = Buffer.from("<!doctype html>");
