import { UnbaleError, type Bundle } from "../api/index.ts";
import type { Context } from "./command.ts";
import { pairs, repeated, single, wholeNumber, type Values } from "./flags.ts";
import { readInput, readText } from "./input.ts";
import { askSecret, canAsk } from "./prompt.ts";
import { tell } from "./terminal.ts";

export const openFlags = {
  identity: single("FILE", "An age identity file, for input encrypted to a public key", "i"),
  limit: repeated("NAME=N", "Change a limit on opening, such as unpackedBytes=50000000"),
};

const PASSWORD_TRIES = 3;

async function open(file: string, flags: Values<typeof openFlags>, context: Context): Promise<Bundle> {
  const limits = Object.fromEntries(pairs("limit", flags.limit, "=").map(([name, value]) => [name, wholeNumber("limit", value)]));
  const identity = flags.identity && (await readText(flags.identity));
  const [unbale, input] = await Promise.all([context.unbale(), readInput(file, context.call.signal)]);
  let password = process.env.UNBALE_PASSWORD;
  for (let asked = 0; ; asked++) {
    try {
      return await unbale.open(input, { ...context.call, password, identity, limits });
    } catch (error) {
      const locked = error instanceof UnbaleError && ["password_required", "wrong_password"].includes(error.code);
      if (!locked || !canAsk() || asked === PASSWORD_TRIES) throw error;
      if (password) tell([error.message]);
      password = await askSecret(`Password for ${file}: `, context.call.signal);
    }
  }
}

/** Opens a file, a folder or standard input for as long as `use` runs. */
export async function withBundle<T>(file: string, flags: Values<typeof openFlags>, context: Context, use: (bundle: Bundle) => T | Promise<T>): Promise<T> {
  const bundle = await open(file, flags, context);
  try {
    return await use(bundle);
  } finally {
    await bundle.close();
  }
}

/** Opens the two operands of diff and merge. */
export function withPair<T>([first = "", second = ""]: string[], flags: Values<typeof openFlags>, context: Context, use: (a: Bundle, b: Bundle) => Promise<T>): Promise<T> {
  return withBundle(first, flags, context, (a) => withBundle(second, flags, context, (b) => use(a, b)));
}
