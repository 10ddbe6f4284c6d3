import { files } from "./support/servers.ts";
import { expect, test } from "./support/test.ts";

test("each vector, each of the API's own refusals and a restart have their outcomes", async ({ browser, serve }) => {
  const page = await browser.newPage(); // not the fixture's page, on which a breach of the policy fails the test
  await page.goto(await serve(files(".", { "/index.html": "<!doctype html>" })));
  const { actual, expected } = await page.evaluate<{ actual: object; expected: object }>('import("/tests/in-page.js").then(({ outcomes }) => outcomes())');
  expect(actual).toEqual(expected);
  await page.close();
});
