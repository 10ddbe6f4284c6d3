// Builds dist/lib/unbale-preview.js, with the chunks that it loads on demand beside it.
import { apiBeside, bundleToFiles, bundleToText, textModule } from "./bundle.ts";

export async function buildPreview(): Promise<void> {
  const styles = ["card", "expanded"].map((name) => textModule(`unbale:${name}-styles`, () => bundleToText(`web/preview/${name}.css`)));
  await bundleToFiles({
    entryPoints: { "unbale-preview": "web/preview/preview.ts" },
    outdir: "dist/lib",
    splitting: true,
    chunkNames: "unbale-preview-[hash]",
    plugins: [apiBeside, ...styles],
  });
}
