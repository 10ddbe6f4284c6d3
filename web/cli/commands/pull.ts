import { defineCommand } from "../command.ts";
import { connection, connectionFlags } from "../connection.ts";
import { Destination } from "../destination.ts";
import { exportFlags } from "../export-options.ts";
import { required, toggle } from "../flags.ts";
import { tell } from "../terminal.ts";
import { field, size, tally } from "../views.ts";

export const pull = defineCommand({
  summary: "Save the agent of a running Eliza server, which never learns your password",
  operands: ["URL"],
  synopsis: "-o OUT",
  flags: {
    estimate: toggle("Only show how large the server expects it to be"),
    character: toggle("Only get its character"),
    ...connectionFlags,
    ...exportFlags,
  },
  examples: ["pull http://127.0.0.1:2138 -o backup.eliza-agent --keep-secrets", "pull http://127.0.0.1:2138 --character -o character.json"],
  async run([url = ""], flags, context) {
    if (!flags.estimate) required("output", flags.output);
    const destination = new Destination(flags, context);
    const server = (await context.unbale()).eliza(connection(url, flags, context));
    if (flags.estimate || !flags.character) {
      const estimate = await server.estimate();
      const lines = [...field("Estimate", size(estimate.estimatedBytes)), ...field("Holds", tally(estimate.counts))];
      if (flags.estimate) return { json: estimate, lines };
      tell(...lines);
    }
    const options = await destination.sealed(flags.character ? "character" : "eliza");
    const bundle = await (flags.character ? server.character(context.call) : server.pull({ ...context.call, includeLogs: options.includeLogs }));
    return destination.save(await bundle.export(options), options.format);
  },
});
