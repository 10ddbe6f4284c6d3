import type { Page } from "@playwright/test";
import { gardener } from "../../web/app/samples/gardener.ts";
import { NEW_PASSWORD, upload } from "./support/archives.ts";
import { cards, requestsOf } from "./support/host-page.ts";
import { files, recorder, type Received } from "./support/servers.ts";
import { expect, test } from "./support/test.ts";

const bundlesIn = (requests: string[]) => requests.filter((path) => path.includes("/bundles/"));

/** Scrolls through all cards a screen at a time, and waits for each screen's last card. */
async function scrollThrough(page: Page): Promise<void> {
  for (let i = 3; i < 100; i += 12) {
    await cards(page).nth(i).scrollIntoViewIfNeeded();
    await expect(cards(page).nth(i)).toContainText("Converts to");
    await expect(page.locator(".card[aria-busy=true]")).toHaveCount(0);
  }
}

test("a hundred cards share a worker, fetch only what is in view, shift nothing and level off in memory", async ({ page, serve }) => {
  const requests = requestsOf(page);
  let workers = 0;
  page.on("worker", () => workers++);
  test.slow();
  await page.setViewportSize({ width: 1280, height: 1500 });
  await page.goto(`${await serve(files("dist"))}/examples/marketplace/?cards=100`);
  await expect(cards(page)).toHaveCount(100);
  const inView = await cards(page).evaluateAll((all) => all.filter((card) => card.getBoundingClientRect().top <= innerHeight + 200).length);
  await expect(page.getByText("Converts to")).toHaveCount(inView);
  expect(inView).toBeLessThan(20);
  expect(bundlesIn(requests)).toHaveLength(inView);
  expect(await page.evaluate(() => {
    const observer = new PerformanceObserver(() => undefined);
    observer.observe({ type: "layout-shift", buffered: true });
    return observer.takeRecords().flatMap((shift) => (shift as unknown as { sources: { node?: Node }[] }).sources.map(({ node }) => node?.nodeName));
  })).toEqual([]);

  // The worker's answers tell the size of the module's memory.
  await page.workers()[0]?.evaluate(`{
    const post = postMessage;
    self.postMessage = (message, ...rest) => { self.moduleMemory = message.value?.memory ?? self.moduleMemory; post(message, ...rest); };
  }`);
  const browser = await page.context().newCDPSession(page);
  const memoryAfterPass = async () => {
    // Each card is given its file anew, so that every pass does all the work again.
    await cards(page).evaluateAll((all) => {
      for (const card of all as HTMLElementTagNameMap["unbale-preview"][]) card.src = `${card.src ?? ""}0`;
    });
    await scrollThrough(page);
    await browser.send("HeapProfiler.collectGarbage");
    return { page: (await browser.send("Runtime.getHeapUsage")).usedSize, module: Number(await page.workers()[0]?.evaluate("self.moduleMemory")) };
  };
  await memoryAfterPass();
  const second = await memoryAfterPass();
  const third = await memoryAfterPass();
  expect(bundlesIn(requests).length).toBeGreaterThan(250);
  expect(third.page).toBeLessThan(second.page * 1.1);
  expect(third.module).toBeLessThan(second.module * 1.1);
  expect(workers).toBe(1);
});

test("cards from summaries load neither the module nor a bundle until asked", async ({ page, serve, visitor }) => {
  const requests = requestsOf(page);
  await page.goto(`${await serve(files("dist"))}/examples/marketplace/?listed`);
  await expect(page.locator("[part=name]")).toHaveCount(12);
  await page.waitForLoadState("networkidle");
  expect(requests.filter((path) => /bundles|unbale\.(js|wasm)/.test(path))).toEqual([]);
  await visitor.button("Explore").first().click();
  await visitor.seeOverview();
  await expect(cards(page).first()).toContainText("Converts to");
  expect(bundlesIn(requests)).toHaveLength(1);
});

test("the upload form previews a file, and sends it encrypted without the password", async ({ page, serve, visitor }) => {
  const received: Received[] = [];
  await page.goto(`${await serve(files("dist"))}/examples/upload/`);
  await page.getByLabel("Agent file").setInputFiles(upload("fern.af", gardener));
  await expect(cards(page)).toContainText("Messages 20");
  await visitor.type("New password", NEW_PASSWORD);
  await visitor.type("Upload address", await serve(recorder(received, () => ({}))));
  await visitor.press("Encrypt and upload");
  await expect(page.locator("output")).toContainText("Uploaded to");
  expect(received).toHaveLength(1);
  expect(received[0]?.body.toString("latin1")).toContain("age-encryption.org/v1");
  expect(JSON.stringify(received[0]?.headers) + String(received[0]?.body)).not.toMatch(/harbour|allotment/);
});
