// Which checks run. A switch that is set makes its checks fail, never skip, if they cannot run.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
export const corpus = process.env.UNBALE_CORPUS;
export const oracle = process.env.UNBALE_ORACLE;

export const withCorpus = { skip: !corpus && "UNBALE_CORPUS is not set" };
export const withOracle = { skip: !oracle && "UNBALE_ORACLE is not set" };
export const withBoth = { skip: withCorpus.skip || withOracle.skip };
export const inCi = { skip: !process.env.CI && "slow; CI=true runs it" };

/** CI installs the programs, so there a missing one is a failure. */
export function withPrograms(...programs) {
  const missing = programs.filter((program) => spawnSync(program, ["--help"], { stdio: "ignore" }).error);
  return { skip: !process.env.CI && missing.length > 0 && `needs ${missing.join(" and ")}` };
}
