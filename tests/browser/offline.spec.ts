import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import type { Route } from "@playwright/test";
import { NEW_PASSWORD, unseal } from "./support/archives.ts";
import { files, listen } from "./support/servers.ts";
import { expect, test } from "./support/test.ts";
import type { User } from "./support/user.ts";

test.use({ serviceWorkers: "allow" });

async function convert(user: User): Promise<void> {
  await user.sample("Letta");
  await user.startExport("Move", "Eliza archive");
  await user.setPassword();
  expect(unseal((await user.save()).buffer, NEW_PASSWORD)).toContain("Eleven under the plank.");
}

test("after one visit the site converts with no network", async ({ visitor, page, context }) => {
  const server = await listen(files("dist")); // so that the site is in a folder, as on many hosts
  await page.goto(`${server.url}/site/`);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  server.close();
  await context.setOffline(true);
  await page.reload();
  await convert(visitor);
});

test("the site offers itself as an app only once the module has started", async ({ page, context, site }) => {
  const manifest = async () => (await context.newCDPSession(page)).send("Page.getAppManifest");
  const held = new Promise<Route>((hold) => void page.route("**/unbale.wasm", hold, { times: 1 }));
  await page.goto(site, { waitUntil: "domcontentloaded" });
  expect(await manifest()).toMatchObject({ url: "" });
  await (await held).continue();
  await expect.poll(manifest).toMatchObject({ errors: [], manifest: { name: "Unbale", startUrl: `${site}/` } });
});

test("the single file converts from disk with no network", async ({ visitor, page, context }) => {
  await context.setOffline(true);
  await page.goto(pathToFileURL("dist/unbale.html").href);
  await convert(visitor);
});

test("a new version installs only when it is whole, and waits for the user", async ({ visitor: user, page, serve }) => {
  const deployed: Record<string, string> = {};
  await page.goto(await serve(files("dist/site", deployed)));
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const update = () => page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const worker = registration.installing;
    if (worker) await new Promise((resolve) => (worker.onstatechange = resolve));
    return worker?.state;
  });
  const hash = (text: string) => createHash("sha256").update(text).digest("base64");
  const oldPage = await readFile("dist/site/index.html", "utf8");
  const newPage = oldPage.replace("<title>Unbale", "<title>Unbale, again");
  deployed["/service-worker.js"] = (await readFile("dist/site/service-worker.js", "utf8")).replace(hash(oldPage), hash(newPage)).replace('version:"', 'version:"next');
  expect(await update()).toBe("redundant");

  deployed["/index.html"] = newPage;
  expect(await update()).toBe("installed");
  await expect(page).toHaveTitle("Unbale");
  await user.press("Reload");
  await expect(page).toHaveTitle("Unbale, again");
  expect(await page.evaluate(() => caches.keys())).toEqual([expect.stringContaining("next")]);
});
