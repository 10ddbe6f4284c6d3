// Writes a file whole or not at all, for its owner's eyes only.
import { randomUUID } from "node:crypto";
import { accessSync, constants, existsSync, linkSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { UnbaleError } from "../api/index.ts";
import { causeOf, usage } from "./failure.ts";
import { writeOut } from "./terminal.ts";

function alreadyThere(path: string): UnbaleError {
  return new UnbaleError({ code: "output_exists", message: `${path} already exists.`, hint: "Choose another name, or use --force to replace it." });
}

export function unwritable(path: string, error: unknown): UnbaleError {
  if (error instanceof UnbaleError) return error;
  if ((error as NodeJS.ErrnoException).code === "EEXIST") return alreadyThere(path);
  return new UnbaleError({ code: "unwritable", message: `Cannot write ${path}: ${causeOf(error)}.`, hint: "Check the folder, its permissions and its free space." });
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** Refuses now what saving would refuse, before a password is typed or a server is asked. */
export function checkOutput(path: string, { force, json }: { force?: boolean; json?: boolean }): void {
  if (path === "-") {
    if (json) throw usage("--json and -o - would both write to standard output.", "Give -o a file.");
    if (process.stdout.isTTY) throw usage("An archive is not written to a terminal.", "Give -o a file, or redirect the output.");
    return;
  }
  try {
    const entry = statSync(path, { throwIfNoEntry: false });
    if (entry?.isDirectory()) return;
    if (entry && !entry.isFile()) throw new Error("it is not a regular file");
    if (entry && !force) throw alreadyThere(path);
    accessSync(/[/\\]$/.test(path) ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw unwritable(path, error);
  }
}

/** Saves to a path, into a folder under the file's own name, or to `-`. Returns the path. */
export async function save(file: File, output: string, force = false): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const path = output !== "-" && isFolder(output) ? join(output, file.name) : output;
  checkOutput(path, { force });
  try {
    if (path === "-") await promisify<Uint8Array>(writeOut)(bytes);
    else writeWhole(existsSync(path) ? realpathSync(path) : path, bytes, force);
  } catch (error) {
    throw unwritable(path === "-" ? "standard output" : path, error);
  }
  return path;
}

/** It is synchronous so that an interrupt is handled before or after it, never in between. */
function writeWhole(path: string, bytes: Uint8Array, force: boolean): void {
  const partial = join(dirname(path), `.unbale-${randomUUID()}.part`);
  try {
    writeFileSync(partial, bytes, { flag: "wx", mode: 0o600, flush: true });
    if (force || !linked(partial, path)) renameSync(partial, path);
  } finally {
    rmSync(partial, { force: true });
  }
}

/** Unlike a rename, a link never replaces a file that has appeared meanwhile. FAT and some shares have none. */
function linked(partial: string, path: string): boolean {
  try {
    linkSync(partial, path);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST" || existsSync(path)) throw alreadyThere(path);
    return false;
  }
}
