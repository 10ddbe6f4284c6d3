import { baker } from "../../web/app/samples/baker.ts";
import { gardener } from "../../web/app/samples/gardener.ts";
import { NEW_PASSWORD, unseal, upload } from "./support/archives.ts";
import { expectAccessible } from "./support/axe.ts";
import { recorder } from "./support/servers.ts";
import { expect, test } from "./support/test.ts";
import { downloaded, type User } from "./support/user.ts";

async function check(user: User, where: string): Promise<void> {
  await user.settle();
  await expectAccessible(user.page, where);
}

for (const width of [1280, 360]) {
  test.describe(`at ${width} px, axe finds nothing`, () => {
    test.use({ viewport: { width, height: 800 } });

    test("on the way in, or in a batch", async ({ user, page }) => {
      await user.press("Open from a server");
      await check(user, "start");
      await user.press("Eliza archive");
      await user.unlock("wrong");
      await expect(user.refusal("wrong_password")).toBeVisible();
      await check(user, "locked");
      await user.press("Close");
      await user.pick([upload("fern.af", gardener), upload("empty", "")]);
      await user.press("Convert");
      await page.getByText("What was kept").click();
      await check(user, "batch");
    });

    test("in any view of an agent", async ({ user, page }) => {
      await user.sample("Letta");
      await user.tour((view) => check(user, view));
      await user.visit("Compare");
      await user.pick(upload("crumb.json", baker));
      await expect(page.getByRole("insertion").first()).toBeAttached();
      await check(user, "comparison");
      await page.getByRole("searchbox").fill("courgettes");
      await expect(page.locator(".pane mark")).toBeVisible();
      await user.press("Edit");
      await check(user, "search and edit");
      await user.press("Close");

      await user.sample("OpenClaw");
      for (const view of ["Skills", "Schedules"]) {
        await user.visit(view);
        await check(user, view);
      }
      await user.press("Close");
      await user.sample("Eliza character");
      await user.visit("Character");
      await user.press("Add topic");
      await expect(page.getByText("This cannot be empty.")).toBeVisible();
      await check(user, "Character");
    });

    test("in exporting and sending", async ({ user, page, serve }) => {
      await user.sample("Letta");
      await user.startExport("Share");
      await user.save();
      await check(user, "share");
      await user.choose("Move");
      await user.press("Generate a passphrase");
      await user.press("Send to a server…");
      for (const more of ["Leave out by date", "More options", "Request options"]) await page.getByText(more).click();
      await user.review(await serve(recorder([], () => ({ success: true, agentId: "1", counts: { rooms: 1 } }))));
      await expect(page.getByRole("dialog")).toBeVisible();
      await check(user, "review");
      await user.press("Send");
      await expect(page.getByText("New agent:")).toBeVisible();
      await check(user, "sent");
    });
  });
}

test("the keyboard alone reads a memory and saves a conversion", async ({ user, page }) => {
  const { keyboard } = page;
  const tabTo = async (name: string | RegExp, role: "button" | "radio" | "textbox" = "button") => {
    const wanted = page.getByRole(role, { name }).and(page.locator(":focus"));
    for (let presses = 0; presses < 80 && (await wanted.count()) === 0; presses++) await keyboard.press("Tab");
    await expect(wanted).toBeVisible();
  };
  const activate = async (name: string | RegExp) => {
    await tabTo(name);
    await keyboard.press("Enter");
    await user.settle();
  };
  await activate("Letta");
  await expect(page.getByRole("heading", { name: "Fern" })).toBeFocused();
  await activate(/^Memories/);
  await tabTo(/^persona/);
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  await expect(page.locator(".prose")).toContainText("dislikes courgettes");
  await activate("Export…");
  await tabTo("Share", "radio");
  await keyboard.press("ArrowDown");
  await tabTo("New password", "textbox");
  await keyboard.type(NEW_PASSWORD);
  await keyboard.press("Tab");
  await keyboard.type(NEW_PASSWORD);
  const download = page.waitForEvent("download");
  await keyboard.press("Enter");
  expect(unseal((await downloaded(await download)).buffer, NEW_PASSWORD)).toContain("Fern");
});
