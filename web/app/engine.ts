import { createUnbale } from "../api/index.ts";
import { shared } from "../views/shared-unbale.ts";

/** The single file carries its module within itself, gzipped. The site has it beside the script. */
async function embeddedModule(): Promise<Uint8Array | undefined> {
  const base64 = document.getElementById("module")?.textContent;
  if (!base64) return undefined;
  const { body } = await fetch(`data:;base64,${base64}`);
  return new Uint8Array(await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

export const engine = shared(async () => createUnbale({ wasm: await embeddedModule() }));
