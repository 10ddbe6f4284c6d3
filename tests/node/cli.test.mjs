import assert from "node:assert/strict";
import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { gunzipSync } from "node:zlib";
import { exported, unbale } from "./support/api.mjs";
import { agentFolder, archive, FAKE_TOKEN, lettaFile, NEW_PASSWORD, openEliza, PASSWORD, payload, sealEliza } from "./support/fixtures.mjs";
import { Folder, unbaleCommand } from "./support/processes.mjs";
import { root, withPrograms } from "./support/switches.mjs";

const passwords = { UNBALE_PASSWORD: PASSWORD, UNBALE_NEW_PASSWORD: NEW_PASSWORD };
const files = { "agent.af": lettaFile(), "agent.eliza-agent": archive(), "leaky.af": lettaFile({ said: `My token is ${FAKE_TOKEN}` }) };
const formatOf = async (bytes) => (await unbale.open(bytes)).summary.format;

describe("usage", () => {
  test("--version, and --help with examples for each command", async (t) => {
    const folder = new Folder(t);
    assert.equal((await folder.unbale("--version")).stdout.trim(), JSON.parse(readFileSync(join(root, "package.json"))).version);
    const manual = readFileSync(join(root, "docs/cli.md"), "utf8");
    for (const command of (await folder.unbale("--help --json")).json.commands) {
      const { stdout } = await folder.unbale(`${command} --help`);
      assert.match(stdout, new RegExp(`Examples:\n  unbale ${command}`));
      for (const flag of stdout.match(/--[a-z-]+/g)) assert.ok(manual.includes(`\`${flag}`), `docs/cli.md lacks ${flag}`);
    }
  });

  test("a mistake exits 2 and writes nothing", async (t) => {
    const folder = new Folder(t, files);
    await folder.unbale([], { status: 2 });
    for (const words of [
      "constructor", "inspect", "inspect agent.af --frobnicate", "diff agent.af", "diff - -", "convert agent.af", "convert agent.af -o out.txt",
      "convert agent.af -o out.af --to leta", "convert agent.af -o out.af.age", "convert agent.af -o out.af --recipient=", "convert agent.af -o out.af --omit-person=", "convert agent.af -o -",
      "convert agent.af leaky.af -o out.af", "scan agent.af --fail-on loud", "send agent.af --target eliza", "serve --port many", `inspect agent.af --password=${PASSWORD}`,
    ]) {
      const { message } = await folder.refuses(words, "usage", { status: 2 });
      assert.ok(!message.includes(PASSWORD));
    }
    await folder.refuses("convert agent.af -o out.af --omit mesages", "bad_option", { status: 2 });
    assert.deepEqual(folder.names, Object.keys(files).sort());
  });
});

describe("reading", () => {
  test("inspect --json is the API's summary, from a file or a pipe", async (t) => {
    const folder = new Folder(t, files);
    const { summary } = await unbale.open(files["agent.af"]);
    assert.deepEqual((await folder.unbale("inspect agent.af --json")).json, summary);
    assert.deepEqual((await folder.unbale("inspect - --json", { input: files["agent.af"] })).json, summary);
    assert.match((await folder.unbale("inspect agent.af")).stdout, /^Wren\n.*messages 2/s);
  });

  test("a file's name does not decide its format", async (t) => {
    const folder = new Folder(t, { "agent (1).af": files["agent.eliza-agent"], "agent.zip.txt": files["agent.af"] }, passwords);
    const { json } = await folder.unbale(["inspect", "agent (1).af", "agent.zip.txt", "--json"]);
    assert.deepEqual(json.files.map(({ format }) => format), ["eliza", "letta"]);
  });

  test("what the zip program writes opens, or is named", withPrograms("zip"), async (t) => {
    const folder = new Folder(t, { ...agentFolder, ...files });
    const { agents } = (await folder.unbale("inspect .agent --json")).json;
    const opened = async (script) => (await unbale.open((await folder.run(["sh", "-c", script])).bytes)).summary;
    for (const script of ["zip -qr -fz 64.zip .agent && cat 64.zip", "zip -qr - .agent", "zip -qr0 -fd 0.zip .agent && cat 0.zip"]) {
      assert.deepEqual((await opened(script)).agents, agents, script);
    }
    assert.equal((await opened("cat agent.af | zip -q piped.zip - && cat piped.zip")).format, "letta");
    await assert.rejects(opened("zip -qr -P locked - .agent"), { code: "encrypted_zip" });
  });

  test("a refusal exits 1 with a code, and its text goes to standard error", async (t) => {
    const folder = new Folder(t, { ...files, "notes.txt": "hello" });
    await folder.refuses("inspect missing.af", "unreadable");
    await folder.refuses("inspect notes.txt", "not_an_archive");
    await folder.refuses("inspect agent.af --limit packedBytes=10", "too_large");
    await folder.refuses("inspect agent.eliza-agent", "wrong_password", { env: { UNBALE_PASSWORD: "wrong" } });
    const { stdout, stderr } = await folder.unbale("inspect agent.eliza-agent", { status: 1 });
    assert.equal(stdout, "");
    assert.match(stderr, /UNBALE_PASSWORD/);
  });

  test("validate goes through several files, and fails if any does", async (t) => {
    const faulty = payload();
    faulty.rooms[0].createdAt = "2026-01-01T00:00:00Z";
    const folder = new Folder(t, { ...files, faulty: sealEliza(faulty, PASSWORD) }, passwords);
    await folder.unbale("validate agent.eliza-agent");
    assert.match((await folder.unbale("validate faulty", { status: 1 })).stdout, /rooms\.0\.createdAt/);
    const { json } = await folder.unbale("validate missing faulty agent.eliza-agent --json", { status: 1 });
    assert.deepEqual(json.files.map(({ file, error, valid }) => [file, error?.code ?? valid]), [["missing", "unreadable"], ["faulty", false], ["agent.eliza-agent", true]]);
  });

  test("a folder's links, .git and node_modules are mentioned but not carried", async (t) => {
    const folder = new Folder(t, { ...agentFolder, ".agent/.git/config": "private", ".agent/node_modules/x/index.js": "private", "outside/notes.md": "private" });
    symlinkSync("../outside/notes.md", folder.at(".agent/USER.md"));
    symlinkSync("../outside", folder.at(".agent/memory"));
    const { output } = await folder.unbale("convert .agent -o out.zip");
    for (const name of [".git", "node_modules", "USER.md", ".agent/memory"]) assert.ok(output.includes(name), output);
    const { items } = await (await unbale.open(folder.read("out.zip"))).list("files");
    assert.deepEqual(items.map(({ title }) => `.agent/${title}`).sort(), Object.keys(agentFolder).sort());
  });

  test("a folder's scripts stay executable", withPrograms("unzip"), async (t) => {
    const script = ".agent/skills/marées/run.sh";
    const folder = new Folder(t, { ...agentFolder, [script]: "date\n" });
    chmodSync(folder.at(script), 0o755);
    await folder.unbale("convert .agent -o out.agent.zip");
    assert.match((await folder.run(["unzip", "-Z", "out.agent.zip"])).stdout, /^-rwx.*run\.sh$/m);
  });

  test("a file of more than 4 GiB is refused as too large", async (t) => {
    const folder = new Folder(t, files);
    truncateSync(folder.at("agent.af"), 2 ** 32 + files["agent.af"].length); // sparse, and its size wraps to the old one in 32 bits
    await folder.refuses("inspect agent.af", "too_large");
  });

  test("diff shows changed lines across formats", async (t) => {
    const { bytes } = await exported(await unbale.open(lettaFile({ persona: "I live on a barge." })), { format: "agentfy" });
    const folder = new Folder(t, { ...files, "later.zip": bytes });
    assert.equal((await folder.unbale("diff agent.af agent.af --json")).json.same, true);
    assert.match((await folder.unbale("diff agent.af later.zip")).stdout, /^(?=.*- I live in a lighthouse)(?=.*\+ I live on a barge)/s);
  });

  test("an archive's text reaches the terminal as text", async (t) => {
    const hostile = "Wren\u001b]0;title\u0007\u009b2J\r\nerror: forged\u202e\u2028\u{e0041}";
    const folder = new Folder(t, { ...files, "hostile.af": lettaFile({ name: hostile, said: hostile, persona: hostile }), [hostile]: "no agent",
      "bundle/SOUL.md": "Be brief.", [`bundle/${hostile}.md`]: "A note.", [`bundle/${hostile}.db`]: "" });
    for (const [words, status] of [
      [["inspect", "hostile.af", hostile], 1], [["list", "messages", "hostile.af"], 0], [["scan", "hostile.af", "--fail-on", "never"], 0],
      [["diff", "agent.af", "hostile.af"], 0], [["inspect", `missing ${hostile}`], 1], [["inspect", "hostile.af", "--json"], 0],
      [["list", "files", "bundle"], 0], [["convert", "bundle", "--to", "letta", "--dry-run"], 0],
    ]) {
      const { output } = await folder.unbale(words, { status });
      assert.match(output, /Wren/);
      assert.doesNotMatch(output, /(?!\n)[\p{Cc}\p{Cf}\p{Zl}]|^error: forged/mu);
    }
    assert.equal((await folder.unbale("list messages hostile.af --json")).json.items[0].text, hostile);
  });
});

describe("scan as a gate", () => {
  test("fails on a high finding unless it is allowed, and never prints the secret", async (t) => {
    const folder = new Folder(t, files);
    await folder.unbale("scan agent.af");
    assert.ok(!(await folder.unbale("scan agent.af leaky.af", { status: 1 })).output.includes(FAKE_TOKEN));
    const { json } = await folder.unbale("scan leaky.af --json --fail-on never");
    folder.write("allowed.txt", `\ufeff# Revoked.\r\n${json.findings[0].fingerprint} # in a message\r\n`);
    await folder.unbale("scan leaky.af --allow allowed.txt");
    folder.write("allowed.txt", Buffer.from(folder.read("allowed.txt").toString(), "utf16le"));
    await folder.unbale("scan leaky.af --allow allowed.txt");
  });

  test("--fail-on lowers the bar", async (t) => {
    const folder = new Folder(t, { "agent.af": lettaFile({ said: `Write to ${["sailor", "tern-harbour.net"].join("@")}` }) });
    await folder.unbale("scan agent.af");
    await folder.unbale("scan agent.af --fail-on info", { status: 1 });
  });

  test("a locked or partly searched file does not pass", async (t) => {
    const folder = new Folder(t, { ...files, ...agentFolder, ".agent/skills/marées/tool.bin": Buffer.from([0, 1, 2, 255, 0, 254]) });
    await folder.refuses("scan agent.eliza-agent", "password_required", { status: 3 });
    assert.match((await folder.unbale("scan agent.af .agent", { status: 3 })).stdout, /not searched: .*tool\.bin/);
    await folder.unbale("scan .agent leaky.af", { status: 1 });
  });
});

describe("writing", () => {
  test("the output is private, and replaces a file only with --force", async (t) => {
    const folder = new Folder(t, { ...files, "out.eliza-agent": "precious" }, passwords);
    await folder.refuses("convert agent.af -o out.eliza-agent", "output_exists");
    assert.equal(folder.read("out.eliza-agent").toString(), "precious");
    const { json } = await folder.unbale("convert agent.af -o out.eliza-agent --force --json");
    assert.ok(json.report.items.some(({ kind, outcome }) => kind === "messages" && outcome === "kept"));
    assert.equal(openEliza(folder.read("out.eliza-agent"), NEW_PASSWORD).memories.length, 2);
    assert.equal(statSync(folder.at("out.eliza-agent")).mode & 0o777, 0o600);
  });

  test("a write that fails halfway leaves the old file and nothing else", async (t) => {
    const folder = new Folder(t, { "agent.af": lettaFile({ said: "tide ".repeat(20_000) }), "out.af": "precious" });
    // A limit on the size of files fails the write just as a full disk does.
    const { json } = await folder.run(["sh", "-c", 'ulimit -f 8 && exec "$@"', "sh", ...unbaleCommand("convert agent.af -o out.af --force --json")], { status: 1 });
    assert.equal(json.error.code, "unwritable");
    assert.deepEqual([folder.names, folder.read("out.af").toString()], [["agent.af", "out.af"], "precious"]);
  });

  test("a full disk under standard output is a failure too", async (t) => {
    const folder = new Folder(t, { "agent.af": lettaFile({ said: "tide ".repeat(20_000) }) });
    for (const words of ["convert agent.af -o -", "list messages agent.af --json", "list messages agent.af --whole"]) {
      const { stderr } = await folder.run(["sh", "-c", 'ulimit -f 8 && exec "$@" > out', "sh", ...unbaleCommand(words)], { status: 1 });
      assert.match(stderr, /Cannot write standard output.*unwritable/);
    }
  });

  test("an interrupt leaves nothing", async (t) => {
    const folder = new Folder(t);
    const program = folder.start(unbaleCommand("convert - -o out.af"));
    // More than a pipe holds: once it is written, the command is reading.
    await new Promise((resolve) => program.child.stdin.write(Buffer.alloc(4 << 20, " "), resolve));
    program.child.kill("SIGINT");
    await program.exits(130);
    assert.deepEqual(folder.names, []);
  });

  test("what is not a file is never replaced", async (t) => {
    const folder = new Folder(t, files);
    await folder.run(["mkfifo", "pipe.af"]);
    await folder.refuses("convert agent.af -o pipe.af --force", "unwritable");
    await folder.refuses("convert agent.af -o missing/out.af", "unwritable");
    assert.ok(lstatSync(folder.at("pipe.af")).isFIFO());
  });

  test("the format comes from --to, else from the name; a password in the environment encrypts nothing unasked", async (t) => {
    const folder = new Folder(t, files, passwords);
    for (const [words, output, format] of [
      ["agent.af", "a.json", "character"], ["agent.af --to aistack", "b.json", "aistack"], ["agent.af", "c.openclaw.zip", "openclaw"], ["c.openclaw.zip", "d.zip", "openclaw"],
    ]) {
      await folder.unbale(`convert ${words} -o ${output}`);
      assert.equal(await formatOf(folder.read(output)), format);
    }
    assert.match((await folder.unbale("convert agent.af -o e.zip")).stderr, /Agentfy/);
    assert.equal(await formatOf(folder.read("e.zip")), "agentfy");
  });

  test("credentials are removed, and kept only under encryption", async (t) => {
    const folder = new Folder(t, files);
    const { stdout } = await folder.unbale("convert leaky.af -o -");
    assert.ok(JSON.parse(stdout).agents && !stdout.includes(FAKE_TOKEN));
    await folder.refuses("convert leaky.af -o out.af --keep-secrets", "secrets_need_encryption");
    await folder.refuses("convert leaky.af -o out.af --encrypt", "new_password_required");
    await folder.refuses("convert leaky.af -o out.eliza-agent", "bad_new_password", { env: { UNBALE_NEW_PASSWORD: "short" } });
    await folder.unbale("convert leaky.af -o out.eliza-agent --keep-secrets", { env: passwords });
    assert.ok(JSON.stringify(openEliza(folder.read("out.eliza-agent"), NEW_PASSWORD)).includes(FAKE_TOKEN));
  });

  test("the flags choose what goes", async (t) => {
    const folder = new Folder(t, files, passwords);
    const [question] = (await folder.unbale("list messages agent.eliza-agent --json")).json.items;
    const [prompt] = (await folder.unbale("list instructions agent.eliza-agent --search tables --json")).json.items;
    folder.write("edits.json", JSON.stringify({ text: { [prompt.id]: "You keep the lamp." } }));
    for (const [flags, present, absent] of [
      [`--remove ${question.id}`, "ten past six", "high tide"],
      ["--before 2026-01-15", "ten past six", "high tide"],
      ["--omit-person Sailor", "tide tables", "high tide"],
      ["--omit messages,schedules --name Gannet", "Gannet", "ten past six"],
      ["--public", "tide tables", "ten past six"],
      ["--edits edits.json", "keep the lamp", "tide tables"],
      ["--model anthropic/claude-test --context-window 4321", "4321", "gpt-4o"],
    ]) {
      const { stdout } = await folder.unbale(`convert agent.eliza-agent --to letta -o - ${flags}`);
      assert.ok(stdout.includes(present) && !stdout.includes(absent), flags);
    }
    const { bytes } = await folder.unbale("convert agent.af --to aistack --gzip -o -");
    assert.equal(JSON.parse(gunzipSync(bytes)).agent.name, "Wren");
  });

  test("--dry-run needs no password and writes nothing; several files go into a folder", async (t) => {
    const folder = new Folder(t, { "a.af": lettaFile({ name: "Auk" }), "b.af": lettaFile({ name: "Booby" }) });
    assert.match((await folder.unbale("convert a.af --to eliza --dry-run")).stdout, /kept/);
    await folder.unbale("convert a.af b.af --to aistack -o .");
    assert.deepEqual(folder.names, ["a.af", "auk.aistack-agent", "b.af", "booby.aistack-agent"]);
  });

  test("merging twice changes nothing", async (t) => {
    const folder = new Folder(t, { ...agentFolder, "new/SOUL.md": "# Wren\n\nYou keep the lamp.\n", "new/agent.config.json": "{}" });
    await folder.unbale("merge .agent new -o once.zip");
    await folder.unbale("merge once.zip new -o twice.zip");
    assert.deepEqual(folder.read("twice.zip"), folder.read("once.zip"));
    const texts = (await (await unbale.open(folder.read("once.zip"))).list("files")).items.map(({ text }) => text).join("");
    assert.match(texts, /gauge reads low.*keep the lamp/s);
  });
});
