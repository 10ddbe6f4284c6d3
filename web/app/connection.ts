import { html, nothing, type TemplateResult } from "lit";
import type { Connection } from "../api/types.ts";
import { checkbox, field } from "../views/fields.ts";
import type { Failure } from "../views/job.ts";

/** Only ever typed: nothing fills it in from the page's address or from storage. */
export type Address = Pick<Connection, "url" | "token" | "allowHttp">;

export const NO_ADDRESS: Address = { url: "" };

/** The leave to use plain HTTP is offered once it has been refused, and lapses when the address changes. */
export function addressFields(address: Address, set: (address: Address) => unknown, failure?: Failure, placeholder = "http://localhost:2138"): TemplateResult {
  const host = URL.canParse(address.url) ? new URL(address.url).host : "";
  return html`<div class="toolbar fill">
      ${field("Server address", address.url, (url) => set({ url, token: address.token }), { type: "url", required: true, placeholder })}
      ${field("Token, if it needs one", address.token ?? "", (token) => set({ ...address, token }), { type: "password" })}
    </div>
    ${failure?.code === "insecure_url" || address.allowHttp
      ? checkbox(`Use plain HTTP to ${host}, which anyone on the way can read`, Boolean(address.allowHttp),
        (allowed) => set({ ...address, allowHttp: allowed ? host : undefined }))
      : nothing}`;
}
