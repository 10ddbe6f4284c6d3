import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { archive, lettaFile, NEW_PASSWORD, openEliza, PASSWORD, payload, sealEliza } from "./support/fixtures.mjs";
import { Folder, unbaleCommand } from "./support/processes.mjs";
import { recorder } from "./support/recorder.mjs";
import { withPrograms } from "./support/switches.mjs";

const BOLD = "\u001b[1m";
const CTRL_C = "\u0003";

describe("on a terminal", withPrograms("python3"), () => {
  test("passwords are asked for, checked and never shown", async (t) => {
    const folder = new Folder(t, { agent: archive() });
    const program = folder.onTerminal(unbaleCommand("convert agent -o out.eliza-agent"));
    for (const [prompt, typed] of [
      [/Password for agent: /, "mistyped"], [/Password for agent: /, PASSWORD],
      [/New password: /, "tooshort"], [/New password: /, NEW_PASSWORD], [/Once more: /, "mistyped"],
      [/New password: /, NEW_PASSWORD], [/Once more: /, NEW_PASSWORD],
    ]) await program.answer(prompt, typed);
    const { stdout } = await program.exits(0);
    assert.equal(openEliza(folder.read("out.eliza-agent"), NEW_PASSWORD).agent.name, "Wren");
    for (const typed of ["mistyped", "tooshort", PASSWORD, NEW_PASSWORD]) assert.ok(!stdout.includes(typed));
  });

  test("a password is used exactly as typed", async (t) => {
    const typed = " cafe\u0301 é 🔑 and more ";
    const folder = new Folder(t, { agent: sealEliza(payload(), typed) });
    const program = folder.onTerminal(unbaleCommand("convert agent -o typed.eliza-agent"));
    for (const prompt of [/Password for agent: /, /New password: /, /Once more: /]) await program.answer(prompt, typed);
    await program.exits(0);
    await folder.unbale("convert agent -o given.eliza-agent", { env: { UNBALE_PASSWORD: typed, UNBALE_NEW_PASSWORD: typed } });
    for (const name of ["typed.eliza-agent", "given.eliza-agent"]) assert.equal(openEliza(folder.read(name), typed).agent.name, "Wren");
  });

  test("Ctrl-C at a prompt stops everything", async (t) => {
    const folder = new Folder(t, { agent: archive(), "agent.af": lettaFile() });
    const program = folder.onTerminal(unbaleCommand("convert agent agent.af --to character -o ."));
    await program.answer(/Password for agent: /, CTRL_C);
    await program.exits(130);
    assert.deepEqual(folder.names, ["agent", "agent.af"]);
  });

  test("there is progress, and colour unless NO_COLOR is set", async (t) => {
    const folder = new Folder(t, { agent: archive() }, { UNBALE_PASSWORD: PASSWORD });
    const shown = async (env) => (await folder.onTerminal(unbaleCommand("inspect agent"), env).exits(0)).stdout;
    const usual = await shown();
    assert.ok(usual.includes("decrypting") && usual.includes(BOLD), usual);
    assert.ok(!(await shown({ NO_COLOR: "1" })).includes(BOLD));
    assert.equal((await folder.unbale("inspect agent")).stderr, "");
  });

  test("send asks first, unless told --yes", async (t) => {
    const { url, requests } = await recorder(t);
    const folder = new Folder(t, { "agent.af": lettaFile() });
    const words = `send agent.af --target eliza --url ${url}`;
    for (const [typed, status, sent] of [["", 1, 0], ["y", 0, 1]]) {
      const program = folder.onTerminal(unbaleCommand(words));
      await program.answer(/Send it\?/, typed);
      await program.exits(status);
      assert.equal(requests.length, sent);
    }
    await folder.onTerminal(unbaleCommand(`${words} --yes`)).exits(0);
    assert.equal(requests.length, 2);
  });
});
