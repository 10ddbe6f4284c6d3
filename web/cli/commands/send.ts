import { defineCommand } from "../command.ts";
import { confirmation, connection, received, sendingFlags } from "../connection.ts";
import { Destination } from "../destination.ts";
import { exportFlags } from "../export-options.ts";
import { usage } from "../failure.ts";
import { oneOf, pairs, repeated, required, single, toggle } from "../flags.ts";
import { openFlags, withBundle } from "../open.ts";
import { save } from "../output.ts";
import { tell } from "../terminal.ts";

export const send = defineCommand({
  summary: "Hand the agent to an import endpoint, never with your password",
  operands: ["FILE"],
  synopsis: "--target TARGET --url URL",
  flags: {
    target: single("TARGET", "eliza or letta for those servers; multipart or raw for any other"),
    ...sendingFlags,
    method: single("METHOD", "multipart and raw: POST (the default) or PUT"),
    "file-field": single("NAME", "multipart: the name of the file's field; file by default"),
    field: repeated("NAME=VALUE", "multipart and letta: a further field of the form"),
    "override-tools": toggle("letta: let the file's tools overwrite the server's"),
    ...exportFlags,
    output: single("OUT", "Also save the file, before sending", "o"),
    ...openFlags,
  },
  examples: [
    "send agent.af --target eliza --url http://127.0.0.1:2138",
    "send agent.eliza-agent --target letta --url http://localhost:8283 -o agent.af",
    "send agent.af --target multipart --to agentfy --url https://example.com/import --field teamId=7",
  ],
  run([file = ""], flags, context) {
    const target = oneOf("target", required("target", flags.target), ["eliza", "letta", "multipart", "raw"]);
    const request = {
      ...connection(required("url", flags.url), flags, context),
      target,
      method: flags.method === undefined ? undefined : oneOf("method", flags.method.toUpperCase(), ["POST", "PUT"]),
      field: flags["file-field"],
      fields: Object.fromEntries(pairs("field", flags.field, "=")),
      overrideTools: flags["override-tools"],
      confirm: confirmation(flags, context),
    };
    const isServer = target === "eliza" || target === "letta";
    if (target === "letta" && (flags.encrypt || flags.recipient)) throw usage("A Letta server cannot read an encrypted file.", "Leave out --encrypt and --recipient.");
    if (flags.output === "-") throw usage("send prints the server's answer, so -o needs a file.");
    const destination = new Destination({ ...flags, to: flags.to ?? (isServer ? target : undefined) }, context);

    return withBundle(file, flags, context, async (bundle) => {
      // Eliza gets a one-time password, so only a saved copy needs one of the user's.
      const options = await (isServer && !flags.output ? destination.unsealed(bundle.summary.format) : destination.sealed(bundle.summary.format));
      if (flags.output) tell([`Saved ${await save((await bundle.export(options)).file, flags.output, flags.force)}`]);
      return received(await bundle.send({ ...options, ...request }));
    });
  },
});
