// Does on the page what a visitor would. Plain selectors throughout: finding an element by its role is itself work on the main thread.
import { pathToFileURL } from "node:url";

const PATIENCE_MS = 600_000;

export async function visit(browser) {
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(pathToFileURL("dist/unbale.html").href);
  await page.locator("select:enabled").waitFor(); // the module has loaded

  const press = (text) => page.locator(`:is(button, label):has-text("${text}")`).filter({ visible: true }).first().click();
  const settle = () => page.waitForFunction(() => !document.querySelector(".working, .placeholder"), null, { polling: 20 });
  async function pick(path, password) {
    await page.locator("input[type=file]:not([webkitdirectory])").last().setInputFiles(path);
    if (password) await page.locator("[type=password]").fill(password).then(() => press("Unlock"));
  }
  return {
    page, press, settle, pick,
    async open(path, password) {
      await pick(path, password);
      await page.locator(".tiles").waitFor();
    },
    async plan(formatName) {
      await press("Export…");
      await press("Move to another");
      if (formatName) await press(formatName);
      await page.locator(".report").waitFor();
    },
    choosePassphrase: () => press("Generate a passphrase").then(() => page.locator(".verdict.good:has-text('Strong')").waitFor()),
    save: () => Promise.all([page.waitForEvent("download"), press("Save file")]),
  };
}
