import { OpenBundle } from "./bundle.ts";
import { loadModule } from "./platform.ts";
import type { Request } from "./protocol.ts";
import { Scheduler } from "./scheduler.ts";
import type { CreateOptions, FormatId, FormatInfo, PasswordAdvice, Unbale } from "./types.ts";

export { UnbaleError } from "./errors.ts";
export type * from "./types.ts";

/**
 * Loads the module and starts its worker. Every method of the result rejects with an `UnbaleError`,
 * and works again after any refusal, cancel or crash.
 */
export async function createUnbale({ wasm }: CreateOptions = {}): Promise<Unbale> {
  const scheduler = new Scheduler(await loadModule(wasm));
  const ask = async <T>(method: string, request: Request = {}) =>
    (await scheduler.run((engine) => engine.call(method, request))).result as T;

  return {
    formats: await ask<FormatInfo[]>("formats"),
    open: (input, options = {}) => OpenBundle.open(scheduler, input, options),
    formatOf: async (fileName) => (await ask<FormatId | "">("formatOf", { text: fileName })) || undefined,
    passphrase: () => ask<string>("passphrase"),
    judgePassword: (password) => ask<PasswordAdvice>("judgePassword", { text: password }),
    close() {
      scheduler.close();
      return Promise.resolve();
    },
  };
}
