// What the commands that reach a server share.
import type { Connection, Prepared, Receipt } from "../api/index.ts";
import type { Context, Result } from "./command.ts";
import { pairs, repeated, single, toggle, wholeNumber, type Values } from "./flags.ts";
import { askYes, canAsk } from "./prompt.ts";
import { styled, tell } from "./terminal.ts";
import { field, reportLines, size, tally } from "./views.ts";

export const connectionFlags = {
  header: repeated("NAME:VALUE", "A further request header. A bearer token belongs in UNBALE_TOKEN"),
  "allow-http": single("HOST", "Allow plain HTTP to this host; loopback needs no permission"),
  timeout: single("SECONDS", "Give up after this long; 300 by default"),
};

export const sendingFlags = {
  url: single("URL", "For Eliza and Letta, the server's base address; otherwise the whole URL"),
  yes: toggle("Do not ask before sending", "y"),
  ...connectionFlags,
};

export function connection(url: string, flags: Values<typeof connectionFlags>, context: Context): Connection {
  const seconds = wholeNumber("timeout", flags.timeout);
  return {
    ...context.call,
    url,
    token: process.env.UNBALE_TOKEN,
    headers: Object.fromEntries(pairs("header", flags.header, ":")),
    allowHttp: flags["allow-http"],
    timeout: seconds ? seconds * 1000 : undefined,
  };
}

/** Shows the host and never the URL, which may be presigned. */
export function confirmation(flags: Values<typeof sendingFlags>, context: Context) {
  return async ({ host, body, disclosure, report }: Prepared): Promise<boolean> => {
    tell(...reportLines(report), [], [styled("bold", `Sending ${size(body.size)} to ${host}`)], [disclosure]);
    return flags.yes === true || !canAsk() || askYes("Send it?", context.call.signal);
  };
}

export function received(receipt: Receipt): Result {
  return {
    json: receipt,
    lines: [
      [styled("green", `${receipt.host} answered ${receipt.status}.`)],
      ...field("Agent id", receipt.agentIds.join(", ")),
      ...field("It reports", tally(receipt.counts)),
      ...field("Expected", tally(receipt.expected)),
      ...receipt.notes.map((note) => [note]),
    ],
  };
}
