import { defineCommand, eachFile } from "../command.ts";
import { Destination } from "../destination.ts";
import { exportFlags } from "../export-options.ts";
import { usage } from "../failure.ts";
import { required, toggle } from "../flags.ts";
import { openFlags, withBundle } from "../open.ts";
import { isFolder } from "../output.ts";
import { reportLines } from "../views.ts";

export const convert = defineCommand({
  summary: "Write the agent in another format, or in its own, mended and without credentials",
  operands: ["FILE..."],
  synopsis: "-o OUT",
  flags: { ...exportFlags, "dry-run": toggle("Show the report and write nothing"), ...openFlags },
  examples: [
    "convert agent.af -o agent.eliza-agent",
    "convert agent.af --to openclaw -o workspace.zip --omit conversations",
    "convert agent.af -o backup.af.age --encrypt --keep-secrets",
    "convert *.af --to character -o characters/",
  ],
  run(files, flags, context) {
    if (!flags["dry-run"] && !isFolder(required("output", flags.output)) && files.length > 1) {
      throw usage("Several files need a folder to go into.", "Give -o a folder that exists.");
    }
    const destination = new Destination(flags, context);
    return eachFile(files, context, (file) =>
      withBundle(file, flags, context, async (bundle) => {
        if (flags["dry-run"]) {
          const plan = await bundle.plan(await destination.unsealed(bundle.summary.format));
          return { json: plan, lines: reportLines(plan.report) };
        }
        const options = await destination.sealed(bundle.summary.format);
        return destination.save(await bundle.export(options), options.format);
      }));
  },
});
