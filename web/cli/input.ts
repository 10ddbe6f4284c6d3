// Turns a path into the bytes that the API takes.
import { createReadStream, openAsBlob, type Stats } from "node:fs";
import { access, constants, lstat, readdir, readFile, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { addAbortSignal, type Readable } from "node:stream";
import { UnbaleError, type Input, type InputFile } from "../api/index.ts";
import { causeOf } from "./failure.ts";

/** These can be huge and never travel. They are named but not entered, so that the report mentions them. */
const NOT_ENTERED = new Set([".git", "node_modules"]);
/** Above core's limit, so that core refuses what is cut here. It only keeps an endless pipe from filling the memory. */
const LONGEST_STREAM = 1 << 30;

function unreadable(path: string, error: unknown): UnbaleError {
  const { path: within = path } = error as NodeJS.ErrnoException;
  return new UnbaleError({ code: "unreadable", message: `Cannot read ${within}: ${causeOf(error)}.`, hint: "Check the path and its permissions." });
}

export async function readInput(path: string, signal: AbortSignal): Promise<Input> {
  try {
    if (path === "-") return await readStream(process.stdin, signal);
    const entry = await stat(path);
    if (entry.isDirectory()) return await readFolder(path, basename(resolve(path)), signal);
    return await (entry.isFile() ? lazyFile(path, entry, signal) : readStream(createReadStream(path), signal));
  } catch (error) {
    signal.throwIfAborted();
    throw unreadable(path, error);
  }
}

/** Reads a small file that a flag names. Windows PowerShell's `>` writes UTF-16. */
export async function readText(path: string): Promise<string> {
  try {
    const bytes = await readFile(path);
    return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** Nothing is read until core has admitted the file's size. */
async function lazyFile(path: string, { size }: Stats, signal: AbortSignal): Promise<Blob> {
  await access(path, constants.R_OK); // a Blob that fails does not say why
  const blob = await openAsBlob(path);
  // Node 20 cuts a Blob's size to 32 bits, which would slip a huge file past the limit.
  return blob.size === size ? blob : readStream(createReadStream(path), signal);
}

async function readStream(stream: Readable, signal: AbortSignal): Promise<Blob> {
  const chunks: Blob[] = [];
  let size = 0;
  for await (const chunk of addAbortSignal(signal, stream) as AsyncIterable<Buffer<ArrayBuffer>>) {
    chunks.push(new Blob([chunk]));
    if ((size += chunk.length) > LONGEST_STREAM) break;
  }
  return new Blob(chunks);
}

async function readFolder(folder: string, prefix: string, signal: AbortSignal, files: InputFile[] = []): Promise<InputFile[]> {
  signal.throwIfAborted();
  for (const name of await readdir(folder)) {
    const [source, path] = [join(folder, name), `${prefix}/${name}`];
    const entry = await lstat(source);
    if (NOT_ENTERED.has(name)) files.push({ path, data: new Uint8Array() });
    else if (entry.isDirectory()) await readFolder(source, path, signal, files);
    else if (entry.isFile()) files.push({ path, data: await lazyFile(source, entry, signal), executable: (entry.mode & constants.S_IXUSR) !== 0 });
    else files.push({ path, data: new Uint8Array(), link: true });
  }
  return files;
}
