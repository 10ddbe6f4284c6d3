// Servers of the tests' own, on loopback.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingHttpHeaders, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { buffer } from "node:stream/consumers";

export interface Server {
  url: string;
  close(): void;
}

export async function listen(listener: RequestListener): Promise<Server> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.close().closeAllConnections();
    },
  };
}

const TYPES: Record<string, string> = {
  ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".wasm": "application/wasm",
};

/** A plain static host that any origin may read, as a CDN is. `extra` files come before the folder's. */
export function files(folder: string, extra: Record<string, string | Buffer> = {}): RequestListener {
  return (request, response) => {
    const path = new URL(request.url ?? "", "http://host").pathname.replace(/\/$/, "/index.html");
    response.setHeader("Access-Control-Allow-Origin", "*");
    Promise.resolve(extra[path] ?? readFile(join(folder, path))).then(
      (content) => response.writeHead(200, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" }).end(content),
      () => response.writeHead(404).end(),
    );
  };
}

export interface Received {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** An API that allows every origin, notes each request and answers it with JSON. */
export function recorder(received: Received[], answer: (request: Received, response: ServerResponse) => object | undefined): RequestListener {
  return (request, response) => {
    const { method = "", url = "", headers } = request;
    response.setHeader("Access-Control-Allow-Origin", "*").setHeader("Access-Control-Allow-Methods", "*");
    response.setHeader("Access-Control-Allow-Headers", headers["access-control-request-headers"] ?? "");
    void buffer(request).then((body) => {
      if (method === "OPTIONS") return response.end();
      received.push({ method, url, headers, body });
      const json = answer({ method, url, headers, body }, response);
      return json && response.setHeader("Content-Type", "application/json").end(JSON.stringify(json));
    });
  };
}
