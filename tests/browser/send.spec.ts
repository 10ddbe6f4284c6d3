import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { NEW_PASSWORD, unseal } from "./support/archives.ts";
import { recorder, type Received } from "./support/servers.ts";
import { expect, ORACLE, test } from "./support/test.ts";
import { downloaded, SAMPLE_PASSWORD } from "./support/user.ts";

test("Eliza's real import route stores a converted Letta file, and its export opens", async ({ user, page }) => {
  test.skip(!ORACLE, "needs UNBALE_ORACLE");
  const oracle = spawn(process.execPath, [`${ORACLE}/oracle.mjs`, "serve", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  try {
    let url = "";
    for await (const line of createInterface(oracle.stdout)) if ((url = /listening on (\S+)/.exec(line)?.[1] ?? "")) break;
    const census = async (): Promise<unknown> => (await fetch(`${url}/oracle/census`)).json();
    expect(await census()).toMatchObject({ found: { agents: 0, memories: 0 } });
    await user.sample("Letta");
    await user.startExport("Move", "Eliza archive");
    await user.review(url);
    await user.press("Send");
    await expect(page.getByText("New agent:")).toContainText(/[\da-f-]{36}/);
    await expect(page.getByText("has not started it")).toBeVisible();
    const expected = Number(await page.getByRole("row", { name: "memories" }).getByRole("cell").first().innerText());
    expect(expected).toBeGreaterThanOrEqual(20);
    expect(await census()).toMatchObject({ found: { agents: 1, memories: expected } });

    await user.press("Close");
    await user.press("Open from a server");
    await user.type("Server address", url);
    await user.press("Connect");
    await expect(page.getByText("Its export will be about")).toBeVisible();
    await user.press("Open its agent");
    await expect(page.getByRole("heading", { name: "Oracle Host" })).toBeVisible();
  } finally {
    oracle.kill();
  }
});

test("nothing goes before the review is accepted, and then none of the user's passwords", async ({ user, page, serve }) => {
  const received: Received[] = [];
  const url = await serve(recorder(received, () => ({ success: true, agentId: "new-1", counts: { rooms: 1 } })));
  await user.sample("Eliza archive");
  await user.startExport("Back up");
  await user.setPassword();
  await user.review(url);
  const review = page.getByRole("dialog", { name: `Send to ${new URL(url).host}?` });
  await expect(review).toContainText("will be able to read");
  await expect(review.getByRole("list", { name: "Kept" })).toContainText("Messages");
  await page.keyboard.press("Escape");
  await expect(user.refusal("cancelled")).toContainText("Nothing was sent");
  expect(received).toEqual([]);

  await user.type("Token, if it needs one", "let-me-in");
  await user.review(url);
  await user.press("Send");
  await expect(page.getByText("New agent: new-1")).toBeVisible();
  expect(received).toMatchObject([{ method: "POST", url: "/api/agent/import", headers: { authorization: "Bearer let-me-in" } }]);
  const body = received[0]?.body ?? Buffer.of();
  const archive = body.subarray(4 + body.readUInt32BE());
  expect(unseal(archive, body.subarray(4, -archive.length).toString())).toContain("Fern");
  for (const password of [NEW_PASSWORD, SAMPLE_PASSWORD]) {
    expect(body.includes(password)).toBe(false);
    expect(() => unseal(archive, password)).toThrow();
  }
});

test("a CORS block and no connection each have their message, and the file can still be saved", async ({ user, serve, site }) => {
  const closed = await serve((_, response) => response.end());
  const dead = await serve((request) => request.destroy());
  await user.sample("Letta");
  await user.startExport("Move", "Eliza archive");
  await user.review(closed);
  await user.press("Send");
  await expect(user.refusal("cors_blocked")).toContainText(`ELIZA_ALLOWED_ORIGINS=${site}`);
  await expect(user.refusal("cors_blocked")).toContainText(`unbale send FILE --target eliza --url ${closed}`);
  await user.review(dead);
  await user.press("Send");
  await expect(user.refusal("no_connection")).toBeVisible();
  await user.setPassword();
  expect(unseal((await user.save()).buffer, NEW_PASSWORD)).toContain("Fern");
});

test("a cancelled upload says that its outcome is unknown, and is not sent again", async ({ user, serve }) => {
  const received: Received[] = [];
  const url = await serve(recorder(received, () => undefined));
  await user.sample("Letta");
  await user.startExport("Move", "Eliza archive");
  await user.review(url);
  await user.press("Send");
  await expect.poll(() => received.length).toBe(1);
  await user.press("Cancel");
  await expect(user.refusal("cancelled")).toContainText("unknown");
  await expect(user.button("Try again")).toHaveCount(0);
  expect(received).toHaveLength(1);
});

test("applying a personality saves the running one first", async ({ user, page, serve }) => {
  const received: Received[] = [];
  const url = await serve(recorder(received, ({ method }) => (method === "GET" ? { character: { name: "Old self" } } : { ok: true })));
  await user.sample("Letta");
  await user.startExport("Move", "Eliza character");
  await user.review(url);
  const old = page.waitForEvent("download");
  await user.press("Send");
  await expect(page.getByText("has this personality now")).toBeVisible();
  expect((await downloaded(await old)).buffer.toString()).toContain("Old self");
  expect(received.map(({ method, url }) => `${method} ${url}`)).toEqual(["GET /api/character", "PUT /api/character"]);
  expect(received[1]?.body.toString()).toContain("You are Fern");
});

test("a form upload carries the user's fields and headers", async ({ user, page, serve }) => {
  const received: Received[] = [];
  const url = await serve(recorder(received, () => ({})));
  await user.sample("OpenClaw");
  await user.startExport("Move", "Agentfy");
  await user.press("Send to a server…");
  await page.getByText("Request options").click();
  await user.type("Form fields", "teamId: team-7");
  await user.type("Headers", "X-Note: a: b");
  await user.review(`${url}/upload`);
  await user.press("Send");
  await expect(page.getByText("answered 200").first()).toBeVisible();
  expect(received).toMatchObject([{ url: "/upload", headers: { "x-note": "a: b" } }]);
  expect(received[0]?.body.toString("latin1")).toMatch(/name="teamId"\r\n\r\nteam-7\r\n[^]*filename="quill\.agent\.zip"/);
});

test("plain HTTP to another machine needs the user's leave", async ({ user, page }) => {
  await user.sample("Letta");
  await user.startExport("Move", "Eliza archive");
  await user.review("http://eliza.invalid:2138");
  await expect(user.refusal("insecure_url")).toBeVisible();
  await page.getByRole("checkbox", { name: "Use plain HTTP to eliza.invalid:2138" }).check();
  await user.press("Review before sending");
  await expect(page.getByRole("dialog")).toContainText("anyone on the network between");
  await user.press("Do not send");
});

test("no link fills in a destination", async ({ visitor: user, page, site, serve }) => {
  const received: Received[] = [];
  const url = await serve(recorder(received, () => ({})));
  const query = new URLSearchParams({ url, server: url, src: url, target: "eliza", token: "t", send: "1" }).toString();
  await page.goto(`${site}/?${query}#${query}`);
  await user.sample("Letta");
  await user.startExport("Move");
  await user.press("Send to a server…");
  await expect(page.getByLabel("Server address")).toHaveValue("");
  expect(received).toEqual([]);
});
