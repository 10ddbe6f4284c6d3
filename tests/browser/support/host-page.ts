import type { Locator, Page } from "@playwright/test";
import { files } from "./servers.ts";
import { test as base } from "./test.ts";

type Content = Record<string, string | Buffer>;

/** `host` shows a site's page with previews in it. The site's files can be changed through what was passed in. */
export const test = base.extend<{ host: (body: string, content?: Content) => Promise<void> }>({
  host: async ({ page, serve }, use) => {
    await use(async (body, content = {}) => {
      content["/index.html"] = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title>
        <script type="module" src="lib/unbale-preview.js"></script><main><h1>Host</h1>${body}</main></html>`;
      await page.goto(await serve(files("dist", content)));
    });
  },
});

export const cards = (page: Page): Locator => page.locator("unbale-preview");

/** Notes the path of each request from now on. */
export function requestsOf(page: Page): string[] {
  const paths: string[] = [];
  page.on("request", (request) => paths.push(request.url().replace(/^http:\/\/[^/]+/, "")));
  return paths;
}
