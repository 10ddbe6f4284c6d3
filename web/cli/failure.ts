import { getSystemErrorMap } from "node:util";
import { UnbaleError } from "../api/index.ts";

export const Exit = { done: 0, refused: 1, usage: 2, unsearched: 3, interrupted: 130 } as const;

/** Core's hints suit any interface. These add the words to type. */
const HOW: Partial<Record<string, string>> = {
  password_required: "Set UNBALE_PASSWORD, or run this in a terminal to be asked.",
  new_password_required: "Set UNBALE_NEW_PASSWORD, or run this in a terminal to be asked.",
  identity_required: "Use --identity FILE.",
  choose_agent: "Use --agent NAME; inspect lists them.",
  secrets_need_encryption: "Use --encrypt or --recipient KEY.",
  unmendable: "--exact turns mending off.",
};

export function usage(message: string, hint = "Add --help to see what is accepted."): UnbaleError {
  return new UnbaleError({ code: "usage", message, hint });
}

/** The system's own words for a failed call, without the paths that Node adds to them. */
export function causeOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

/** Gives anything thrown a code, a cause and a way forward. */
export function explain(error: unknown): UnbaleError {
  if (error instanceof UnbaleError) {
    const how = HOW[error.code];
    return how ? new UnbaleError({ ...error.toJSON(), hint: `${error.hint} ${how}` }) : error;
  }
  if (error instanceof Error && error.name === "AbortError") {
    return new UnbaleError({ code: "cancelled", message: "The work was cancelled.", hint: "No file is left half written." });
  }
  return new UnbaleError({
    code: "internal",
    message: `The command failed unexpectedly: ${String(error)}`,
    hint: "Please report it, without attaching a private archive.",
  });
}

export function statusOf({ code }: UnbaleError): number {
  return code === "usage" || code === "bad_option" ? Exit.usage : Exit.refused;
}
