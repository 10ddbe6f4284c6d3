// The real exports under UNBALE_CORPUS. Without that switch every list is empty.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { corpus } from "./switches.mjs";

export const readCorpus = (path) => readFileSync(join(corpus, path));
export const corpusJson = (path) => JSON.parse(readCorpus(path));

function listed(list) {
  if (!corpus) return [];
  const entries = list();
  assert.ok(entries.length > 0, `${corpus} lacks the files of ${list}`);
  return entries;
}

const endingIn = (folder, extension) => listed(() => readdirSync(join(corpus, folder)).filter((name) => name.endsWith(extension)).map((name) => ({ path: `${folder}/${name}` })));
const indexed = (folder, choose) => listed(() => choose(corpusJson(`${folder}/index.json`)).map((entry) => ({ ...entry, path: `${folder}/${entry.file}` })));

export const elizaArchives = indexed("eliza", (index) => index.archives);
export const lettaFiles = endingIn("letta", ".af");

export const validFiles = [
  ...elizaArchives,
  ...lettaFiles,
  ...endingIn("eliza-characters", ".json"),
  ...endingIn("aistack/letta", ".af"),
  ...indexed("aistack", (index) => index.vectors.filter((vector) => vector.upstream.import === "accept")),
  ...indexed("agentfy", (index) => [{ file: index.folder }, ...index.archives.filter((archive) => archive.expect === "same-files")]),
  ...indexed("openclaw", (index) => [...index.workspaces, ...index.skills]),
];

export function inputOf(path) {
  const isFile = (name) => statSync(join(corpus, path, name)).isFile();
  if (isFile("")) return readCorpus(path);
  return readdirSync(join(corpus, path), { recursive: true }).filter(isFile).map((name) => ({ path: name, data: readCorpus(join(path, name)) }));
}
