import { OpenBundle } from "./bundle.ts";
import type { Scheduler } from "./scheduler.ts";
import { ask } from "./transport.ts";
import type { CallOptions, Character, Connection, ElizaServer, Estimate } from "./types.ts";

export function elizaServer(scheduler: Scheduler, connection: Connection): ElizaServer {
  const request = (what: string, { signal = connection.signal, onProgress = connection.onProgress, ...details }: CallOptions) =>
    ask(scheduler, what, { ...connection, signal, onProgress }, details);

  const open = async (what: string, options: CallOptions) => {
    const { data, parts, request: { password } } = await request(what, options);
    const { signal = connection.signal, onProgress = connection.onProgress } = options;
    return OpenBundle.open(scheduler, data ?? new Blob(parts), { password, signal, onProgress });
  };

  return {
    estimate: async (options = {}) => (await request("estimate", options)).result as Estimate,
    pull: (options = {}) => open("export", options),
    character: (options = {}) => open("character", options),
    generate: async (options) => (await request("generate", options)).result as Character,
  };
}
