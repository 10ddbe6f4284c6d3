import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { UnbaleError } from "../../api/index.ts";
import { defineCommand } from "../command.ts";
import { causeOf } from "../failure.ts";
import { single, wholeNumber } from "../flags.ts";
import { staticFiles } from "../static-files.ts";

const LOOPBACK = "127.0.0.1";
const USUAL_PORT = 8080;

/** The built command is dist/lib/cli.js. */
const inDist = (folder: string) => fileURLToPath(new URL(`../${folder}`, import.meta.url));

async function listen(server: Server, port: number): Promise<void> {
  try {
    await once(server.listen(port, LOOPBACK), "listening");
  } catch (error) {
    throw new UnbaleError({ code: "port_unavailable", message: `Cannot listen on port ${port}: ${causeOf(error)}.`, hint: "Choose another with --port; 0 takes a free one." });
  }
}

export const serve = defineCommand({
  summary: "Serve the page on this machine only",
  operands: [],
  flags: { port: single("N", `The port; by default ${USUAL_PORT}, or a free one if that is taken`, "p") },
  examples: ["serve", "serve --port 3000"],
  async run(_operands, flags, context) {
    const port = wholeNumber("port", flags.port);
    const server = createServer(staticFiles([["/examples/", inDist("examples")], ["/lib/", inDist("lib")], ["/", inDist("site")]]));
    await (port === undefined ? listen(server, USUAL_PORT).catch(() => listen(server, 0)) : listen(server, port));
    context.call.signal.addEventListener("abort", () => {
      server.close().closeAllConnections();
    });
    const url = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
    return { json: { url }, lines: [[`Unbale is at ${url} (Ctrl-C stops it)`]] };
  },
});
