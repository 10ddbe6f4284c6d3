const TOKEN = /"(?:[^"\\]+|\\.)*(?:"|\\?$)|\{\}|\[\]|[{}[\],:]/g;
/** Beyond these, indenting would take a noticeable time, or push the text off the screen. */
const LONGEST = 250_000;
const DEEPEST = 16;

export const isDenseJson = (text: string): boolean => text.length <= LONGEST && /^(\{"|\[[{"])/.test(text) && !text.trimEnd().includes("\n");

/** Lays JSON out without parsing it, so that it may be cut short, and repeated keys and large numbers show as they are. */
export function indent(json: string): string {
  let depth = 0;
  const line = () => `\n${"  ".repeat(Math.max(0, Math.min(depth, DEEPEST)))}`;
  return json.replace(TOKEN, (token) => {
    if (token === ":") return ": ";
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") {
      depth--;
      return line() + token;
    }
    return token.length === 1 && token !== '"' ? token + line() : token;
  });
}
