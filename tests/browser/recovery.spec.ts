import type { Page } from "@playwright/test";
import { NEW_PASSWORD, unseal, upload } from "./support/archives.ts";
import { expect, test } from "./support/test.ts";

/** Runs code in the page's newest worker. */
async function inWorker(page: Page, code: string): Promise<void> {
  await expect.poll(() => page.workers().length).toBeGreaterThan(0);
  await page.workers().at(-1)?.evaluate(code);
}

test("a file that is picked before the module has loaded opens once it has", async ({ visitor: user, page, site }) => {
  let release: () => void = () => undefined;
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/unbale.wasm", (route) => held.then(() => route.continue()));
  await page.goto(site);
  await user.press("Letta");
  await expect(page.getByRole("progressbar")).toBeVisible();
  release();
  await user.seeOverview();
});

test("a failed download of the module can be tried again", async ({ visitor: user, page, site }) => {
  await page.route("**/unbale.wasm", (route) => route.abort());
  await page.goto(site);
  await user.press("Letta");
  await expect(user.refusal("module_unavailable")).toBeVisible();
  await page.unrouteAll();
  await user.press("Try again");
  await user.seeOverview();
});

test("without WebCrypto, Go's own cryptography opens and seals", async ({ visitor: user, page, site }) => {
  // A browser hides WebCrypto from a page that is not served securely.
  await page.route("http://unbale.test/**", async (route) => route.fulfill({ response: await route.fetch({ url: site + new URL(route.request().url()).pathname }) }));
  await page.goto("http://unbale.test/");
  await user.sample("Eliza archive");
  expect(await page.workers()[0]?.evaluate(() => "subtle" in crypto)).toBe(false);
  await user.startExport("Back up");
  await user.setPassword();
  expect(unseal((await user.save()).buffer, NEW_PASSWORD)).toContain("Robin has two raised beds");
});

test("work that hangs can be cancelled, and the file is still open afterwards", async ({ user, page }) => {
  await user.sample("Letta");
  await user.startExport("Move");
  await user.setPassword();
  await user.settle();
  await inWorker(page, "crypto.subtle.importKey = () => new Promise(() => {}); 0");
  await user.press("Save file");
  await user.press("Cancel");
  await expect(user.refusal("cancelled")).toBeVisible();
  expect(unseal((await user.save()).buffer, NEW_PASSWORD)).toContain("Fern");
});

test("a worker that dies is replaced, without asking for the password again", async ({ user, page }) => {
  await user.sample("Eliza archive");
  await user.startExport("Back up");
  await user.setPassword();
  await user.settle();
  await inWorker(page, "crypto.subtle.importKey = () => new Promise(() => setTimeout(() => { throw new Error('killed'); })); 0");
  await user.press("Save file");
  await expect(user.refusal("internal")).toBeVisible();
  const saved = await user.save();
  await user.press("Close");
  await user.open(upload("again", saved.buffer), NEW_PASSWORD);
});
