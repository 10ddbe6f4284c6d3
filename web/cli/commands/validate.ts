import type { Validation } from "../../api/index.ts";
import { defineCommand, eachFile } from "../command.ts";
import { Exit } from "../failure.ts";
import { openFlags, withBundle } from "../open.ts";
import { styled, type Line } from "../terminal.ts";
import { field, number, place, size, tally, warningLines } from "../views.ts";

function validationLines({ valid, problems, problemCount, ...facts }: Validation): Line[] {
  const unlisted = problemCount - problems.length;
  return [
    ...problems.map((problem) => [styled("bold", `${place(problem)}: `), problem.message, styled("dim", problem.mendable ? " (convert mends it)" : "")]),
    ...(unlisted > 0 ? [[`and ${number(unlisted)} more`]] : []),
    ...warningLines(facts.warnings),
    valid ? [styled("green", "Valid")] : [styled("red", "Invalid: "), `${number(problemCount)} ${problemCount === 1 ? "problem" : "problems"}`],
    ...field("Would create", tally(facts.creates)),
    ...field("Credentials", facts.credentials.join(", ")),
    ...field("Namespace", facts.namespace),
    ...field("Estimate", facts.estimatedBytes ? size(facts.estimatedBytes) : undefined),
  ];
}

export const validate = defineCommand({
  summary: "Say whether the format's own importer would take the file whole",
  operands: ["FILE..."],
  flags: openFlags,
  examples: ["validate agent.af", "validate uploads/* --json"],
  run: (files, flags, context) =>
    eachFile(files, context, (file) =>
      withBundle(file, flags, context, async (bundle) => {
        const validation = await bundle.validate(context.call);
        return { json: validation, lines: validationLines(validation), status: validation.valid ? Exit.done : Exit.refused };
      })),
});
