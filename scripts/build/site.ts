// Builds dist/site and dist/unbale.html from dist/lib.
import { mkdir } from "node:fs/promises";

export async function buildSite(): Promise<void> {
  await mkdir("dist/site", { recursive: true });
}
