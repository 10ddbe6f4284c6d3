import type { RequestListener } from "node:http";
import { test as base, expect } from "@playwright/test";
import { files, listen, type Server } from "./servers.ts";
import { User } from "./user.ts";

export { expect };

export const CORPUS = process.env.UNBALE_CORPUS;
export const ORACLE = process.env.UNBALE_ORACLE;

interface Fixtures {
  /** Starts a server for the length of the test, and returns its address. */
  serve: (listener: RequestListener) => Promise<string>;
  site: string;
  /** Has not been anywhere yet. */
  visitor: User;
  /** Is at the start of the site. */
  user: User;
}

export const test = base.extend<Fixtures>({
  // In every test, an uncaught error or a breach of the content security policy is a failure.
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (/Content Security Policy|Trusted ?(Type|HTML|Script)/i.test(message.text())) faults.push(message.text());
    });
    await use(page);
    expect(faults).toEqual([]);
  },
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  serve: async ({}, use) => {
    const servers: Server[] = [];
    await use(async (listener) => {
      const server = await listen(listener);
      servers.push(server);
      return server.url;
    });
    for (const server of servers) server.close();
  },
  site: async ({ serve }, use) => {
    await use(await serve(files("dist/site")));
  },
  visitor: async ({ page }, use) => {
    await use(new User(page));
  },
  user: async ({ visitor, site }, use) => {
    await visitor.page.goto(site);
    await use(visitor);
  },
});
