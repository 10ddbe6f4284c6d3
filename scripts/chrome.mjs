// Prints the path of Chrome or Chromium, and installs one if there is none.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];
const USUAL_PLACES = [
  "/opt/google/chrome/chrome",
  "/snap/bin/chromium",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

const onPath = (name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
const installed = () => [...NAMES.flatMap(onPath), ...USUAL_PLACES].find(existsSync);

/** Its output goes to standard error, since ours is the path alone. */
const succeeds = (command, ...args) =>
  spawnSync(command, args, { stdio: ["ignore", 2, 2], env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } }).status === 0;

function fromApt() {
  const apt = process.getuid?.() === 0 ? ["apt-get"] : ["sudo", "--non-interactive", "apt-get"];
  const done = onPath("apt-get").some(existsSync) && succeeds(...apt, "update", "-qq") && succeeds(...apt, "install", "-y", "-qq", "--no-install-recommends", "chromium");
  return done ? installed() : undefined;
}

async function find() {
  if (process.env.CHROME_PATH) return process.env.CHROME_PATH;
  const present = installed();
  if (present) return present;
  const playwrights = (await import("@playwright/test")).chromium.executablePath();
  if (existsSync(playwrights)) return playwrights;
  return fromApt() ?? (succeeds("npx", "playwright", "install", "--no-shell", "chromium") ? playwrights : undefined);
}

const path = await find();
if (!path || !existsSync(path)) {
  console.error(`There is no browser${path ? ` at ${path}` : ", and none could be installed"}. Install Chrome or Chromium, and set CHROME_PATH if it is not on PATH.`);
  process.exit(1);
}
console.log(path);
