import { createUnbale } from "../api/index.ts";
import { shared } from "../views/shared-unbale.ts";

async function unpack(base64: string): Promise<Uint8Array> {
  const { body } = await fetch(`data:;base64,${base64}`);
  return new Uint8Array(await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

export const engine = shared(async () => {
  // The single file carries its module within itself, gzipped. The site has it beside the script.
  const embedded = document.getElementById("module")?.textContent;
  return createUnbale(embedded ? { wasm: await unpack(embedded) } : {});
});

// The download starts before the rest of the page is set up. Whoever needs the module reports a failure.
engine().catch(() => undefined);
