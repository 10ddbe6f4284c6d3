import { expect, type Page } from "@playwright/test";
import axe from "axe-core";

/** Runs every default rule of axe in both themes, and checks that nothing sticks out sideways. */
export async function expectAccessible(page: Page, where: string): Promise<void> {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    const violations = await page.evaluate(async () => {
      const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({ preload: false, resultTypes: ["violations"] });
      return violations.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
    });
    expect.soft(violations, `${where}, ${colorScheme}`).toEqual([]);
  }
  const overflowing = await page.locator("html, main, .view, .pane, dialog").evaluateAll((boxes) =>
    boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className || box.tagName));
  expect.soft(overflowing, `${where} overflows`).toEqual([]);
}
