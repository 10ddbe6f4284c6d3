// The controls for what goes into an export.
import { html, nothing, type TemplateResult } from "lit";
import type { ExportOptions, Omittable, Row, Summary } from "../../api/types.ts";
import { toggled } from "../../views/changes.ts";
import { checkbox, field, select } from "../../views/fields.ts";
import { agentChoices } from "../../views/kinds.ts";
import { capital, COUNTED, number, plural } from "../../views/wording.ts";

export interface Choices {
  summary: Summary;
  /** The user's choices over the purpose's preset. */
  options: ExportOptions;
  set: (change: ExportOptions) => void;
}

type Flag = "redactPersonal" | "freshIds" | "exact" | "gzip" | "includeLogs" | "includeBrowserState";

export function parts({ summary, options, set }: Choices, logs: number): TemplateResult {
  const { omit = [] } = options;
  const agents = summary.agents.filter((_, i) => options.agent === undefined || i === options.agent);
  const counts = COUNTED.map((kind): [Omittable, number] => [kind, agents.reduce((sum, agent) => sum + agent.counts[kind], 0)]);
  if (options.format === summary.format) counts.push(["logs", logs]);
  const offered = counts.filter(([kind, count]) => count > 0 && (!options.public || kind === "skills" || kind === "tools"));
  const chooseAgent = (position: string) => {
    set({ agent: position ? Number(position) : undefined });
  };
  return html`${summary.agents.length < 2 ? nothing : select("Which agent", String(options.agent ?? ""),
      [["", "All, or the main one if only one fits"], ...agentChoices(summary)], chooseAgent)}
    <fieldset><legend>Include</legend><div class="parts">
      ${offered.map(([kind, count]) => checkbox(html`${capital(kind)} <span class="muted">${number(count)}</span>`, !omit.includes(kind), () => {
        set({ omit: toggled(omit, kind) });
      }))}
    </div>${checkbox("Remove e-mail addresses, phone numbers and other personal data", options.redactPersonal, (redactPersonal) => { set({ redactPersonal }); })}
    </fieldset>`;
}

export function filters({ options, set }: Choices, people: Row[]): unknown {
  if (options.public) return nothing;
  const { omitPeople = [], onlyPerson = "" } = options;
  const person = ({ id, title, count = 0 }: Row) =>
    checkbox(html`<bdi>${title || "Unnamed"}</bdi> <span class="muted">${plural(count, "message")}</span>`, omitPeople.includes(id), () => {
      set({ omitPeople: toggled(omitPeople, id) });
    });
  return html`<details><summary>Leave out by date or person</summary><div class="stack">
    ${field("Leave out everything before", options.before ?? "", (before) => { set({ before }); }, { type: "date" })}
    ${people.length === 0 ? nothing : html`
      ${select("Keep only one person’s data", onlyPerson, [["", "No, everyone’s"], ...people.map(({ id, title }) => [id, title || "Unnamed"] as const)],
        (id) => { set({ onlyPerson: id, omitPeople: [] }); })}
      ${onlyPerson ? nothing : html`<fieldset><legend>Leave out these people</legend><div class="people">${people.map(person)}</div></fieldset>`}`}
  </div></details>`;
}

/** The options that apply to only some formats. They lapse when the format changes. */
export const BY_FORMAT: ExportOptions = { gzip: undefined, model: undefined, exact: undefined, includeLogs: undefined, includeBrowserState: undefined };

export function advanced({ summary, options, set }: Choices): TemplateResult {
  const flag = (name: Flag, label: string, applies = true) => (applies ? checkbox(label, options[name], (checked) => { set({ [name]: checked }); }) : nothing);
  const converts = options.format !== summary.format;
  const model = (label: string, name: "handle" | "embedding" | "endpoint" | "embeddingEndpoint", placeholder: string) =>
    field(label, options.model?.[name] ?? "", (value) => { set({ model: { ...options.model, [name]: value } }); }, { placeholder });
  return html`<details><summary>More options</summary><div class="stack"><div>
      ${flag("freshIds", "Give everything fresh ids, to import it beside the original")}
      ${flag("exact", "Do not mend what the importer would refuse", !converts && !options.public)}
      ${flag("includeLogs", "Carry the logs over", converts && !options.public)}
      ${flag("includeBrowserState", "Carry the browser’s logins over", !converts && options.format === "agentfy" && options.keepSecrets === true)}
      ${flag("gzip", "Compress with gzip", options.format === "aistack")}
    </div>
    ${options.format === "letta" ? html`<div class="toolbar fill">
      ${model("Model", "handle", "provider/model")}${model("Embedding model", "embedding", "provider/model")}</div>
      <div class="toolbar fill">
      ${model("Model’s endpoint", "endpoint", "The provider’s usual one")}${model("Embedding’s endpoint", "embeddingEndpoint", "The provider’s usual one")}</div>` : nothing}
  </div></details>`;
}
