import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests/browser",
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    actionTimeout: 30_000,
    // Only the offline tests want the site installed.
    serviceWorkers: "block",
    launchOptions: { executablePath: process.env.CHROME_PATH },
  },
});
