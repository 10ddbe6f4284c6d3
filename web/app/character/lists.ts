import { html, nothing, type TemplateResult } from "lit";
import type { Character, CharacterCheck } from "../../api/types.ts";
import { field, textArea } from "../../views/fields.ts";
import { number } from "../../views/wording.ts";

type Setter<T> = (value: T, typing?: string) => void;
type Example = Character["messageExamples"][number];

const MOST_ITEMS = 300;

/** One field's length against its limit, and what the schema has against it. */
export function remarks(path: string, check?: CharacterCheck): unknown {
  const measure = check?.lengths[path];
  const problems = check?.problems.filter((problem) => problem.path === path) ?? [];
  if (!measure && problems.length === 0) return nothing;
  return html`<p class="remarks">${problems.map(({ message }) => html`<span class="verdict bad">${message}</span>`)}
    ${measure ? html`<small>${number(measure.length)} / ${number(measure.limit)}</small>` : nothing}</p>`;
}

/** Items that can each be edited and removed, and a button for one more. */
function editableList<T>(label: string, items: T[], blank: T, set: Setter<T[]>, edit: (item: T, set: Setter<T>, i: number) => unknown): TemplateResult {
  return html`${items.slice(0, MOST_ITEMS).map((item, i) => html`<div class="item">
      <div class="stack">${edit(item, (edited, typing) => { set(items.with(i, edited), typing); }, i)}</div>
      <button type="button" class="quiet" aria-label="Remove ${label.toLowerCase()} ${i + 1}" @click=${() => { set(items.toSpliced(i, 1)); }}>✕</button>
    </div>`)}
    ${items.length > MOST_ITEMS
      ? html`<p class="muted">And ${number(items.length - MOST_ITEMS)} more, which stay as they are.</p>`
      : html`<p><button type="button" aria-label="Add ${label.toLowerCase()}" @click=${() => { set([...items, blank]); }}>Add</button></p>`}`;
}

export function textList(label: string, path: string, items: string[], check: CharacterCheck | undefined, set: Setter<string[]>): unknown {
  return [remarks(path, check), editableList(label, items, "", set, (item, setItem, i) =>
    [textArea(`${label} ${i + 1}`, item, (text) => { setItem(text, `${path}.${i}`); }), remarks(`${path}.${i}`, check)])];
}

export function exampleList({ name, messageExamples }: Character, check: CharacterCheck | undefined, set: Setter<Example[]>): unknown {
  const turnBy = (speaker: string) => ({ name: speaker, content: { text: "" } });
  return editableList<Example>("Example", messageExamples, { examples: [turnBy("{{user1}}"), turnBy(name)] }, set, (example, setExample, i) => {
    const path = `messageExamples.${i}.examples`;
    const setTurns: Setter<Example["examples"]> = (examples, typing) => {
      setExample({ ...example, examples }, typing);
    };
    const turns = editableList(`Example ${i + 1} turn`, example.examples, turnBy(name), setTurns, (turn, setTurn, j) => html`<div class="turn">
        ${field("Speaker", turn.name, (speaker) => { setTurn({ ...turn, name: speaker }, `${path}.${j}.name`); })}
        ${textArea(`Example ${i + 1} turn ${j + 1}`, turn.content.text, (text) => { setTurn({ ...turn, content: { ...turn.content, text } }, `${path}.${j}`); })}
      </div>${remarks(`${path}.${j}.name`, check)}${remarks(`${path}.${j}.content.text`, check)}`);
    return html`<div class="panel">${remarks(path, check)}${turns}</div>`;
  });
}
