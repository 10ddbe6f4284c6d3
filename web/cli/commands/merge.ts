import { defineCommand } from "../command.ts";
import { Destination } from "../destination.ts";
import { exportFlags } from "../export-options.ts";
import { required } from "../flags.ts";
import { openFlags, withPair } from "../open.ts";

export const merge = defineCommand({
  summary: "Upsert a newer Agentfy package into an older one, as its importer would",
  operands: ["OLD", "NEW"],
  synopsis: "-o OUT",
  flags: { ...exportFlags, ...openFlags },
  examples: ["merge old.agent.zip new.agent.zip -o merged.agent.zip"],
  run(files, flags, context) {
    required("output", flags.output);
    const destination = new Destination(flags, context);
    return withPair(files, flags, context, async (older, newer) => {
      const options = await destination.sealed(older.summary.format);
      return destination.save(await older.merge(newer, options), options.format);
    });
  },
});
