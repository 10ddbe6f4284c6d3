// Three invented agents, each written in one format, and converted to the others.
import type { FormatId, Input, Unbale } from "../../api/types.ts";
import type { Source } from "../sources.ts";
import { baker } from "./baker.ts";
// The gardener, as the page exports it. Sealing it for each visitor would cost a second key.
import sealedGardener from "./fern.eliza-agent";
import { gardener } from "./gardener.ts";
import { librarian } from "./librarian.ts";

function written(name: string, input: Input, about?: string): () => Source {
  return () => ({ name, about, open: (unbale, options) => unbale.open(input, options) });
}

function converted(name: string, input: Input, format: FormatId): () => Source {
  const convert = async (unbale: Unbale) => {
    const bundle = await unbale.open(input);
    return (await bundle.export({ format }).finally(() => void bundle.close())).file;
  };
  return () => {
    let file: File | undefined;
    return { name, open: async (unbale, options) => unbale.open((file ??= await convert(unbale)), options) };
  };
}

// Bytes, since making each Blob would hold the page's start up for a call to the browser's process.
const bytes = (text: string) => new TextEncoder().encode(text);
const json = (value: object) => bytes(JSON.stringify(value, null, 2));
const folder = Object.entries(librarian).map(([path, text]) => ({ path, data: bytes(text) }));

export const SAMPLES = [
  { label: "Letta", source: written("fern.af", json(gardener)) },
  { label: "Eliza archive", source: written("fern.eliza-agent", sealedGardener, "The sample’s password is “runner beans”.") },
  { label: "Eliza character", source: written("crumb.json", json(baker)) },
  { label: "OpenClaw", source: written("quill-workspace", folder) },
  { label: "Agentfy", source: converted("quill.agent.zip", folder, "agentfy") },
  { label: "aistack", source: converted("quill.aistack-agent", folder, "aistack") },
];
