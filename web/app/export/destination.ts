// What a user can say about a destination, and the options that come of it.
import { html, nothing, type TemplateResult } from "lit";
import type { FormatId, SendOptions } from "../../api/types.ts";
import { checkbox, field, select, textArea } from "../../views/fields.ts";

export type Target = SendOptions["target"] | "personality";

export interface Destination {
  method: "POST" | "PUT";
  field: string;
  /** Both are one `name: value` a line. */
  fields: string;
  headers: string;
  cookies: boolean;
  overrideTools: boolean;
}

export const USUAL_DESTINATION: Destination = { method: "POST", field: "file", fields: "", headers: "", cookies: false, overrideTools: false };

export const EXAMPLE_ADDRESS: Partial<Record<Target, string>> = {
  letta: "http://localhost:8283", multipart: "https://example.com/upload", raw: "https://example.com/agents/mine",
};

/** An import route takes only its own format, so only that one is offered. */
export function targetsFor(format?: FormatId): [[Target, string], ...[Target, string][]] {
  const personality: [Target, string] = ["personality", "Eliza: apply this personality to my running agent"];
  const anywhere: ReturnType<typeof targetsFor> = [["multipart", "Any server, as a form upload"], ["raw", "Any server, as the request’s body"]];
  if (format === "eliza") return [["eliza", "Eliza: import as a new agent"], personality, ...anywhere];
  if (format === "character") return [personality, ...anywhere];
  return format === "letta" ? [["letta", "Letta: import as a new agent"], ...anywhere] : anywhere;
}

/** These carry the file as it would be saved, encryption and all. */
export const takesFile = (target: Target): boolean => target === "multipart" || target === "raw";

const takesFields = (target: Target) => target === "multipart" || target === "letta";

function pairs(lines: string): Record<string, string> {
  return Object.fromEntries(lines.split("\n").filter((line) => line.trim()).map((line) => {
    const [name = "", ...value] = line.split(":");
    return [name.trim(), value.join(":").trim()];
  }));
}

export function requestOptions(target: Target, { method, field, fields, headers, cookies, overrideTools }: Destination): Partial<SendOptions> {
  return {
    cookies,
    headers: pairs(headers),
    ...(takesFile(target) && { method }),
    ...(takesFields(target) && { fields: pairs(fields) }),
    ...(target === "multipart" && { field }),
    ...(target === "letta" && { overrideTools }),
  };
}

export function requestFields(target: Target, destination: Destination, change: (destination: Destination) => unknown): TemplateResult {
  const set = <Name extends keyof Destination>(name: Name) => (value: Destination[Name]) => change({ ...destination, [name]: value });
  const lines = (label: string, name: "fields" | "headers") =>
    html`<div class="field"><span>${label}, one “name: value” a line</span>${textArea(label, destination[name], set(name))}</div>`;
  return html`<details><summary>Request options</summary><div class="stack">
    ${takesFile(target) ? select("Method", destination.method, [["POST", "POST"], ["PUT", "PUT"]], set("method")) : nothing}
    ${target === "multipart" ? field("Name of the file’s field", destination.field, set("field")) : nothing}
    ${takesFields(target) ? lines("Form fields", "fields") : nothing}${lines("Headers", "headers")}
    ${target === "letta" ? checkbox("Overwrite the server’s tools of the same name", destination.overrideTools, set("overrideTools")) : nothing}
    ${checkbox("Send my cookies for that server", destination.cookies, set("cookies"))}
  </div></details>`;
}
