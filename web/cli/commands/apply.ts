import { defineCommand } from "../command.ts";
import { confirmation, connection, received, sendingFlags } from "../connection.ts";
import { contentFlags, exportOptions } from "../export-options.ts";
import { required, single, toggle } from "../flags.ts";
import { openFlags, withBundle } from "../open.ts";
import { checkOutput, save } from "../output.ts";
import { tell } from "../terminal.ts";

export const apply = defineCommand({
  summary: "Give a running Eliza agent this personality, saving its present one first",
  operands: ["FILE"],
  synopsis: "--url URL --save-old OUT",
  flags: {
    ...sendingFlags,
    "save-old": single("OUT", "Where to save the character that is replaced"),
    force: toggle("Replace OUT if it exists", "f"),
    ...contentFlags,
    ...openFlags,
  },
  examples: ["apply agent.af --url http://127.0.0.1:2138 --save-old previous.json"],
  async run([file = ""], flags, context) {
    const server = connection(required("url", flags.url), flags, context);
    const backup = required("save-old", flags["save-old"]);
    checkOutput(backup, flags);
    const saveOld = async (character: File) => {
      tell([`Saved the present character as ${await save(character, backup, flags.force)}`]);
    };
    const options = { ...(await exportOptions(flags)), ...server, saveOld, confirm: confirmation(flags, context) };
    return received(await withBundle(file, flags, context, (bundle) => bundle.apply(options)));
  },
});
