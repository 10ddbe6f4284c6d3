// Answers requests from folders of static files.
import { readFile, realpath, stat } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { extname, join, sep } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";

const TYPES: Partial<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".json": "application/json",
  ".webmanifest": "application/manifest+json",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".ico": "image/x-icon",
};

// Brotli's default quality would keep the first visitor waiting for half a minute.
const COMPRESSORS: [string, (bytes: Buffer) => Promise<Buffer>][] = [
  ["br", (bytes) => promisify(brotliCompress)(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } })],
  ["gzip", promisify(gzip)],
];

const compressed = new Map<string, { version: string; bytes: Promise<Buffer> }>();

/** The file that a URL's path names. It fails for one outside the folder, whether by dots or by a link. */
async function locate(folder: string, path: string): Promise<string> {
  const file = await realpath(join(folder, decodeURIComponent(path)));
  if (!(file + sep).startsWith((await realpath(folder)) + sep)) throw new Error("outside the folder");
  return file;
}

async function answer(folders: [string, string][], request: IncomingMessage, response: ServerResponse): Promise<unknown> {
  if (request.method !== "GET" && request.method !== "HEAD") return response.writeHead(405, { allow: "GET, HEAD" }).end();
  const { pathname } = new URL(`http://localhost${request.url ?? "/"}`);
  const [prefix, folder] = folders.find(([prefix]) => `${pathname}/`.startsWith(prefix)) ?? [];
  if (!prefix || !folder) throw new Error("no such folder");
  const file = await locate(folder, pathname.slice(prefix.length) + (pathname.endsWith("/") ? "index.html" : ""));
  const entry = await stat(file);
  if (entry.isDirectory()) return response.writeHead(302, { location: `./${pathname.split("/").at(-1) ?? ""}/` }).end();

  const version = `W/"${entry.size}-${entry.mtimeMs}"`;
  const headers = {
    "content-type": TYPES[extname(file)] ?? "application/octet-stream",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
    etag: version,
    vary: "accept-encoding",
  };
  if (request.headers["if-none-match"] === version) return response.writeHead(304, headers).end();
  const { bytes, encoding } = await encode(file, version, request.headers["accept-encoding"]);
  return response.writeHead(200, { ...headers, "content-length": bytes.length, ...(encoding && { "content-encoding": encoding }) }).end(bytes);
}

async function encode(file: string, version: string, accepted: string | string[] = ""): Promise<{ bytes: Buffer; encoding?: string }> {
  const [encoding, compress] = COMPRESSORS.find(([name]) => String(accepted).split(/\s*,\s*/).includes(name)) ?? [];
  if (!encoding || !compress || ![".wasm", ".js"].includes(extname(file))) return { bytes: await readFile(file) };
  let entry = compressed.get(encoding + file);
  if (entry?.version !== version) compressed.set(encoding + file, (entry = { version, bytes: readFile(file).then(compress) }));
  return { bytes: await entry.bytes, encoding };
}

/** `folders` pairs a URL prefix, such as `/lib/`, with a folder. The first prefix that matches is used. */
export function staticFiles(folders: [string, string][]) {
  return (request: IncomingMessage, response: ServerResponse): void => {
    answer(folders, request, response).catch(() => response.writeHead(404, { "content-type": "text/plain" }).end("Not found\n"));
  };
}
