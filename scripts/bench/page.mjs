// Drives the page through two agents of 150 MB and more, and reports each step's time and its longest task on the main thread.
// Exits with 1 if any task took over 50 ms.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { elizaPayload, lettaFile, PASSWORD, sealEliza } from "./inputs.mjs";
import { visit } from "./visitor.mjs";

const BYTES = 150e6;
const LONG_TASK_MS = 50;

/** Over 500,000 short messages in one conversation, and one of 5 MB. */
function longConversation() {
  const file = JSON.parse(lettaFile({ bytes: BYTES * 1.06, seed: 2, words: 4 }));
  file.agents[0].messages[3].content[0].text = "A long message, with **some** markup.\n".repeat(132_000);
  return JSON.stringify(file);
}

const AGENTS = [
  { name: "Eliza to Letta", password: PASSWORD, make: () => sealEliza(elizaPayload({ bytes: BYTES, seed: 1 })) },
  { name: "Letta to Eliza", make: longConversation },
];

/** The longest task on a page's main thread, by the clock and by processor time. The two part only on a busy machine. */
function longestTask(trace) {
  const events = JSON.parse(trace).traceEvents;
  const mainThreads = new Set(events.filter(({ args }) => args?.name === "CrRendererMain").map(({ pid, tid }) => `${pid} ${tid}`));
  const tasks = events.filter(({ pid, tid, name }) => name.endsWith("RunTask") && mainThreads.has(`${pid} ${tid}`));
  if (tasks.length === 0) throw new Error("The trace has no task of a main thread.");
  const longest = (field) => Math.round(tasks.reduce((most, task) => Math.max(most, task[field] ?? 0), 0) / 1000);
  return { clock: longest("dur"), processor: longest("tdur") };
}

/** Runs in the page: a steady scroll, then jumps across the whole list. */
async function scroll(list) {
  for (let frame = 0; frame < 240; frame++) {
    list.scrollTop = frame < 180 ? list.scrollTop + 120 : ((frame * 0.37) % 1) * list.scrollHeight;
    await new Promise(requestAnimationFrame);
  }
}

function steps({ page, press, settle, open, plan, choosePassphrase, save }, path, password) {
  return {
    open: () => open(path, password),
    "validate and scan": settle,
    async scroll() {
      await press("Conversations");
      await page.locator(".message").first().waitFor();
      const list = page.locator("unbale-chat .scroller");
      const stretches = page.locator("unbale-chat select");
      await list.evaluate(scroll);
      await stretches.selectOption({ index: (await stretches.locator("option").count()) - 1 });
      await list.evaluate(scroll);
      await settle();
    },
    async search() {
      await page.locator("[type=search]").fill("café");
      await page.locator(".pane mark").first().waitFor();
    },
    async "raw file"() {
      await press("Files");
      await press("Load more");
      await settle();
    },
    plan,
    async export() {
      if (!password) await choosePassphrase();
      await save();
    },
  };
}

const folder = await mkdtemp(join(tmpdir(), "unbale-bench-"));
const browser = await chromium.launch({ executablePath: process.env.CHROME_PATH });
const rows = [];
try {
  for (const { name, password, make } of AGENTS) {
    const path = join(folder, "agent");
    await writeFile(path, make());
    const visitor = await visit(browser);
    const { page } = visitor;
    for (const [step, run] of Object.entries(steps(visitor, path, password))) {
      await browser.startTracing(page, { categories: ["toplevel", "__metadata"] });
      const start = performance.now();
      await run();
      const ms = Math.round(performance.now() - start);
      const { clock, processor } = longestTask(await browser.stopTracing());
      rows.push({ agent: name, step, ms, "longest task, ms": clock, "by processor time": processor });
      if (clock > LONG_TASK_MS) process.exitCode = 1;
    }
    console.log(`${name}: ${(await page.locator(".parts").innerText()).replaceAll("\n", ", ")}`);
    await page.close();
  }
} finally {
  await browser.close();
  await rm(folder, { recursive: true });
}
console.table(rows);
