import { baker } from "../../web/app/samples/baker.ts";
import { gardener } from "../../web/app/samples/gardener.ts";
import { upload, type Upload } from "./support/archives.ts";
import { recorder, type Received } from "./support/servers.ts";
import { expect, test } from "./support/test.ts";

const parsed = ({ buffer }: Upload): unknown => JSON.parse(buffer.toString());

test("a name, a memory and a removal reach the file, and unknown fields survive", async ({ user, page }) => {
  await user.open(upload("fern.af", { ...gardener, future: { answer: 42 } }));
  await user.press("Rename");
  await user.type("Name", "Bracken");
  await user.visit("Memories");
  await user.press("Edit");
  await user.type("Text", "I am brisk.");
  await page.getByRole("button", { name: "season_plan" }).click();
  await user.press("Remove");
  await user.startExport("Move", "Letta");
  expect(parsed(await user.save())).toMatchObject({
    agents: [{ name: "Bracken" }], blocks: [{ value: "I am brisk." }, { label: "human" }], future: { answer: 42 },
  });
});

test("a block that is given another place lands there", async ({ user, page }) => {
  await user.sample("Letta");
  await user.visit("Memories");
  await page.getByRole("button", { name: "season_plan" }).click();
  await page.getByLabel("Place after a conversion", { exact: true }).selectOption("Recalled on demand");
  await user.startExport("Move", "Eliza character");
  const { system, knowledge } = parsed(await user.save()) as { system: string; knowledge: unknown };
  expect(system).not.toContain("Runner beans");
  expect(JSON.stringify(knowledge)).toContain("Runner beans");
});

test("changes can be undone, and are not lost without a warning", async ({ user, page }) => {
  await user.sample("Letta");
  await user.press("Rename");
  await page.getByLabel("Name", { exact: true }).pressSequentially("ly");
  const heading = page.getByRole("heading", { level: 2 });
  const renamed = await heading.innerText();
  await user.press("Undo");
  await expect(heading).toHaveText("Fern");
  await page.keyboard.press("Control+Shift+Z");
  await expect(heading).toHaveText(renamed);

  const warnings: string[] = [];
  page.on("dialog", (dialog) => {
    warnings.push(dialog.type());
    void dialog.dismiss();
  });
  await user.press("Close");
  await page.evaluate(() => {
    location.reload();
  });
  await expect.poll(() => warnings).toEqual(["confirm", "beforeunload"]);
  await user.startExport("Move", "Letta");
  await user.save();
  await user.press("Close");
  await expect(user.button("Choose a file")).toBeVisible();
  expect(warnings).toHaveLength(2);
});

test("a character is written from blank, with the schema's verdict live", async ({ user, page }) => {
  await user.sample("A blank agent");
  await user.visit("Character");
  await user.type("Name", "");
  await expect(page.getByText("This cannot be empty.")).toBeVisible();
  await user.press("Random name");
  await user.press("Add topic");
  await user.type("Topic 1", "x".repeat(101));
  await expect(page.getByText("101 / 100")).toBeVisible();
  await expect(page.getByText("finds 1 problem: topics.0")).toBeVisible();
  await user.type("Topic 1", "tides");
  await user.press("Add style in chat");
  await user.type("Style in chat 1", "Be brief.");
  await user.press("Add example");
  await user.type("Example 1 turn 1", "When is high water?");
  await user.type("Example 1 turn 2", "At noon.");
  await expect(page.getByText("schema accepts this character")).toBeVisible();
  const name = await page.getByLabel("Name", { exact: true }).inputValue();

  await user.startExport("Move", "Eliza character");
  expect(parsed(await user.save())).toMatchObject({
    name, topics: ["tides"], style: { chat: ["Be brief."] }, messageExamples: [{ examples: [{}, { name, content: { text: "At noon." } }] }],
  });
});

test("a persona's field is edited in the character's form, and is not offered for removal", async ({ user, page }) => {
  await user.sample("Eliza character");
  await user.visit("Instructions");
  await page.getByRole("button", { name: "Ran the night shift" }).click();
  await expect(page.getByRole("heading", { name: "Bio" })).toBeVisible();
  await expect(user.button("Remove")).toHaveCount(0);
  await user.press("Edit");
  await user.press("Remove bio 1");
  await user.startExport("Move", "Eliza character");
  expect(parsed(await user.save())).toMatchObject({ bio: baker.bio.slice(1) });
});

test("an aistack template is a start", async ({ user, page }) => {
  await page.getByLabel("An aistack template").selectOption("coder");
  await user.seeOverview();
  await user.visit("Instructions");
  await user.press("Edit");
  await user.type("Text", "Write small functions.");
  await user.startExport("Move", "aistack");
  expect(parsed(await user.save())).toMatchObject({ agent: { type: "coder", system_prompt_override: "Write small functions." } });
});

test("a connected instance writes a field", async ({ user, page, serve }) => {
  const received: Received[] = [];
  const url = await serve(recorder(received, () => ({ generated: "Keeps a starter called Gerald." })));
  await user.open(upload("crumb.json", baker));
  await user.visit("Character");
  await page.getByText("Write with a running Eliza instance").click();
  await user.type("Server address", url);
  await page.locator("section", { has: page.getByRole("heading", { name: "Bio" }) })
    .getByRole("button", { name: "Generate more" }).click();
  await expect(page.getByLabel("Bio 3", { exact: true })).toHaveValue("Keeps a starter called Gerald.");
  expect(received.map(({ url }) => url)).toEqual(["/api/character/generate"]);
});
