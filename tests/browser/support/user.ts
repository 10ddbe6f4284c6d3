import { readFile } from "node:fs/promises";
import { expect, type Download, type Locator, type Page } from "@playwright/test";
import { NEW_PASSWORD, upload, type Upload } from "./archives.ts";

export const SAMPLE_PASSWORD = "runner beans";

/** Does what a person does on the page, and finds things as they would. */
export class User {
  constructor(readonly page: Page) {}

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async press(name: string | RegExp): Promise<void> {
    await this.button(name).click();
  }

  async type(label: string, text: string): Promise<void> {
    await this.page.getByLabel(label, { exact: true }).filter({ visible: true }).fill(text);
  }

  async choose(name: string): Promise<void> {
    await this.page.getByRole("radio", { name }).check();
  }

  async pick(files: string | Upload | Upload[]): Promise<void> {
    const chooser = this.page.waitForEvent("filechooser");
    await this.press("Choose a file");
    await (await chooser).setFiles(files);
  }

  async unlock(password: string): Promise<void> {
    await this.type("Password", password);
    await this.press("Unlock");
  }

  async open(file: string | Upload, password?: string): Promise<void> {
    await this.pick(file);
    if (password) await this.unlock(password);
    await this.seeOverview();
  }

  async sample(name: string): Promise<void> {
    await this.press(name);
    if (name === "Eliza archive") await this.unlock(SAMPLE_PASSWORD);
    await this.seeOverview();
  }

  async seeOverview(): Promise<void> {
    await expect(this.button("See the details")).toBeVisible();
    await this.settle();
  }

  /** Waits until nothing is loading. */
  async settle(): Promise<void> {
    await expect(this.page.locator(".working, .placeholder")).toHaveCount(0);
  }

  async visit(view: string): Promise<void> {
    await this.page.getByRole("navigation").getByRole("button", { name: view }).click();
    await this.settle();
  }

  /** Goes to each view in the navigation, and calls `look` there. */
  async tour(look: (view: string) => Promise<void>): Promise<void> {
    for (const label of await this.page.getByRole("navigation").getByRole("button").allInnerTexts()) {
      const view = label.replace(/[\s\d,]+$/, "");
      await this.visit(view);
      await look(view);
    }
  }

  async startExport(purpose: "Share" | "Move" | "Back up", format?: string): Promise<void> {
    await this.press("Export…");
    await this.choose(purpose);
    if (format) await this.choose(format);
  }

  async setPassword(password = NEW_PASSWORD): Promise<void> {
    await this.type("New password", password);
    await this.type("Repeat it", password);
  }

  async save(button = "Save file"): Promise<Upload> {
    const download = this.page.waitForEvent("download");
    await this.press(button);
    return downloaded(await download);
  }

  /** Fills in a destination, and stops at the review. */
  async review(url: string): Promise<void> {
    if (!(await this.page.getByLabel("Send to", { exact: true }).isVisible())) await this.press("Send to a server…");
    await this.type("Server address", url);
    await this.press("Review before sending");
  }

  refusal(code: string): Locator {
    return this.page.locator(`[role=alert][data-code=${code}]`);
  }

  /** The names and numbers in a group of counts. */
  async counts(group: string): Promise<Record<string, number>> {
    const pairs = await this.page.getByRole("group", { name: group }).locator("dl > div").allInnerTexts();
    return Object.fromEntries(pairs.map((pair) => pair.split("\n")).map(([name = "", count = ""]) => [name, Number(count.replaceAll(",", ""))]));
  }
}

export async function downloaded(download: Download): Promise<Upload> {
  return upload(download.suggestedFilename(), await readFile(await download.path()));
}
