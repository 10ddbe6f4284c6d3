import { OpenBundle } from "./bundle.ts";
import { elizaServer } from "./eliza-server.ts";
import { loadModule } from "./platform.ts";
import type { Request } from "./protocol.ts";
import { Scheduler } from "./scheduler.ts";
import type { CharacterCheck, CreateOptions, FormatId, PasswordAdvice, Unbale } from "./types.ts";

export { UnbaleError } from "./errors.ts";
export type * from "./types.ts";

/**
 * Loads the module and starts its worker. Every method of the result rejects with an `UnbaleError`,
 * and works again after any refusal, cancel or crash.
 */
export async function createUnbale({ wasm }: CreateOptions = {}): Promise<Unbale> {
  const scheduler = new Scheduler(loadModule(wasm));
  const call = async <T>(method: string, request: Request = {}) =>
    (await scheduler.run((engine) => engine.call(method, request))).result as T;

  return {
    ...(await call<Pick<Unbale, "formats" | "templates">>("catalogue")),
    eliza: (connection) => elizaServer(scheduler, connection),
    template: async (name) => OpenBundle.open(scheduler, new Blob([await call<string>("template", { text: name })]), {}),
    checkCharacter: (character) => call<CharacterCheck>("checkCharacter", { options: character }),
    randomName: () => call<string>("randomName"),
    open: (input, options = {}) => OpenBundle.open(scheduler, input, options),
    formatOf: async (fileName) => (await call<FormatId | "">("formatOf", { text: fileName })) || undefined,
    passphrase: () => call<string>("passphrase"),
    judgePassword: (password) => call<PasswordAdvice>("judgePassword", { text: password }),
    close() {
      scheduler.close();
      return Promise.resolve();
    },
  };
}
