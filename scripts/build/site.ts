// Builds the page twice: as dist/site, and as the single file.
import { createHash } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { bundleToText, workerModule } from "./bundle.ts";

const digest = (content: string | Buffer) => `sha256-${createHash("sha256").update(content).digest("base64")}`;

/** The page may connect anywhere, since the user chooses the server to send to. Nothing else reaches out. */
function policy(own: { script: string; style: string; worker: string; connect: string }): string {
  return [
    "default-src 'none'",
    `script-src ${own.script} 'wasm-unsafe-eval'`,
    `style-src ${own.style}`,
    `worker-src ${own.worker}`,
    `connect-src ${own.connect} https: http:`,
    "img-src 'self' data:",
    "manifest-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types lit-html default",
  ].join("; ");
}

async function page(parts: { policy: string; head: string; body: string }): Promise<string> {
  return (await readFile("web/app/index.html", "utf8")).replace(/{{(\w+)}}/g, (_, name: keyof typeof parts) => parts[name]);
}

interface Built {
  script: string;
  style: string;
  icon: Buffer;
  wasm: Buffer;
}

async function writeSite({ script, style, icon, wasm }: Built): Promise<void> {
  const files = {
    "index.html": await page({
      policy: policy({ script: "'self'", style: "'self'", worker: "'self' blob:", connect: "'self'" }),
      head: '<link rel="icon" href="icon.svg" /><link rel="stylesheet" href="app.css" />'
        + '<link rel="preload" href="unbale.wasm" as="fetch" fetchpriority="low" />',
      body: '<script type="module" src="app.js"></script>',
    }),
    "app.js": script,
    "app.css": style,
    "icon.svg": icon,
    "manifest.webmanifest": await readFile("web/app/static/manifest.webmanifest"),
    "unbale.wasm": wasm,
  };
  // Many hosts redirect index.html to its folder, and a redirected answer cannot serve a navigation.
  const hashes = Object.fromEntries(Object.entries(files).map(([name, content]) => [name === "index.html" ? "./" : name, digest(content)]));
  const SITE = JSON.stringify({ version: digest(JSON.stringify(hashes)), files: hashes });
  const worker = await bundleToText("web/app/service-worker.ts", { format: "iife", define: { SITE } });

  await mkdir("dist/site", { recursive: true });
  for (const [name, content] of Object.entries({ ...files, "service-worker.js": worker })) await writeFile(`dist/site/${name}`, content);
}

async function writeSingleFile({ script, style, icon, wasm }: Built): Promise<void> {
  await writeFile("dist/unbale.html", await page({
    policy: policy({ script: `'${digest(script)}'`, style: `'${digest(style)}'`, worker: "blob:", connect: "data:" }),
    head: `<link rel="icon" href="data:image/svg+xml;base64,${icon.toString("base64")}" /><style>${style}</style>`,
    body: `<script type="text/plain" id="module">${gzipSync(wasm).toString("base64")}</script><script type="module">${script}</script>`,
  }));
}

export async function buildSite(): Promise<void> {
  const built = {
    script: await bundleToText("web/app/main.ts", { plugins: [workerModule], loader: { ".eliza-agent": "binary" } }),
    style: await bundleToText("web/app/app.css", { loader: { ".svg": "dataurl" } }),
    icon: await readFile("web/app/static/icon.svg"),
    wasm: await readFile("dist/lib/unbale.wasm"),
  };
  await writeSite(built);
  await writeSingleFile(built);
}
