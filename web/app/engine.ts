import { createUnbale } from "../api/index.ts";
import { shared } from "../views/shared-unbale.ts";

async function unpack(base64: string): Promise<Uint8Array> {
  const { body } = await fetch(`data:;base64,${base64}`);
  return new Uint8Array(await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

/** The single file carries its module within itself, gzipped. The site has it beside the script. */
export const embeddedModule = document.getElementById("module");

export const engine = shared(async () => {
  const embedded = embeddedModule?.textContent;
  // Only a request of this kind finds the page's preload in every browser. Safari would fetch the module twice.
  return createUnbale({ wasm: embedded ? await unpack(embedded) : new Request("unbale.wasm", { mode: "no-cors", credentials: "include" }) });
});

// The download starts before the rest of the page is set up. Whoever needs the module reports a failure.
engine().catch(() => undefined);
