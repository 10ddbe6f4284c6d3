// Fills dist/ around the module, which the Makefile has compiled.
import { copyFile, mkdir } from "node:fs/promises";
import { bundleToFiles, workerModule } from "./bundle.ts";
import { buildSite } from "./site.ts";

await mkdir("dist/lib", { recursive: true });
await copyFile(".cache/unbale.wasm", "dist/lib/unbale.wasm");
await bundleToFiles({ entryPoints: ["web/api/index.ts"], outfile: "dist/lib/unbale.js", plugins: [workerModule] });
await buildSite();
