import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Character, CharacterCheck, GenerateOptions, Unbale } from "../../api/types.ts";
import type { Editor } from "../../views/changes.ts";
import { field, textArea } from "../../views/fields.ts";
import { Job } from "../../views/job.ts";
import { panel } from "../../views/overview.ts";
import { status } from "../../views/status.ts";
import { View } from "../../views/view.ts";
import { plural } from "../../views/wording.ts";
import { addressFields, NO_ADDRESS } from "../connection.ts";
import { exampleList, remarks, textList } from "./lists.ts";

const STYLES = { all: "Style everywhere", chat: "Style in chat", post: "Style in posts" } as const;

/** An Eliza character, with the verdict of Eliza's schema beside each field as it is typed. */
@customElement("unbale-character")
export class CharacterForm extends View {
  @property({ attribute: false }) unbale!: Unbale;
  @property({ attribute: false }) original!: Character;
  @property({ attribute: false }) editor!: Editor;
  @state() private address = NO_ADDRESS;

  readonly #check = new Job<CharacterCheck>(this);
  readonly #generating = new Job<void>(this);
  #checked?: Editor["changes"];
  #generatedField?: GenerateOptions["field"];

  get #character(): Character {
    const { character, rename } = this.editor.changes;
    return { ...this.original, ...character, name: rename?.name ?? this.original.name };
  }

  protected override willUpdate(): void {
    if (this.#checked === this.editor.changes) return;
    this.#checked = this.editor.changes;
    this.#check.run(() => this.unbale.checkCharacter(this.#character));
  }

  #set(fields: Partial<Character>, typing?: string): void {
    this.editor.change({ character: { ...this.editor.changes.character, ...fields } }, typing);
  }

  protected override render(): unknown {
    const character = this.#character;
    const check = this.#check.value;
    const rename = (name: string, typing?: string) => {
      this.editor.change({ rename: { agent: 0, name } }, typing);
    };
    const list = (title: string, key: "bio" | "adjectives" | "topics" | "postExamples") =>
      textList(title, key, character[key], check, (items, typing) => { this.#set({ [key]: items }, typing); });
    const styles = (Object.keys(STYLES) as (keyof typeof STYLES)[]).map((key) => html`<h4>${STYLES[key]}</h4>
      ${textList(STYLES[key], `style.${key}`, character.style[key], check, (items, typing) => { this.#set({ style: { ...character.style, [key]: items } }, typing); })}`);
    return html`<div role="status">${check?.problems.length
        ? html`<p class="verdict bad">Eliza’s schema finds ${plural(check.problems.length, "problem")}: ${check.problems.map(({ path }) => path).join(", ")}.</p>`
        : html`<p class="verdict good" ?hidden=${!check}>Eliza’s schema accepts this character.</p>`}</div>
      ${panel("Identity", html`<div class="toolbar end">
          <div class="grow">${field("Name", character.name, (name) => { rename(name, "name"); })}</div>
          <button type="button" @click=${async () => { rename(await this.unbale.randomName()); }}>Random name</button>
        </div>${remarks("name", check)}
        ${field("Username", character.username, (username) => { this.#set({ username }, "username"); })}${remarks("username", check)}`)}
      <details class="panel"><summary>Write with a running Eliza instance</summary><div class="stack">
        <p class="muted">Give its address, and its model can write a field for you. It gets this character’s text, without credentials.</p>
        ${addressFields(this.address, (address) => (this.address = address), this.#generating.failure)}
      </div></details>
      ${panel("System prompt", html`${textArea("System prompt", character.system, (system) => { this.#set({ system }, "system"); })}
        ${remarks("system", check)}${this.#generate("system")}`)}
      ${panel("Bio", [list("Bio", "bio"), this.#generate("bio")])}
      <div class="panels">${panel("Adjectives", list("Adjective", "adjectives"))}${panel("Topics", list("Topic", "topics"))}</div>
      ${panel("Style", [styles, this.#generate("style")])}
      ${panel("Message examples", [
        exampleList(character, check, (messageExamples, typing) => { this.#set({ messageExamples }, typing); }), this.#generate("chatExamples")])}
      ${panel("Post examples", [list("Post example", "postExamples"), this.#generate("postExamples")])}`;
  }

  #generate(field: GenerateOptions["field"]): unknown {
    if (!this.address.url) return nothing;
    const start = (mode: GenerateOptions["mode"]) => () => {
      this.#generatedField = field;
      this.#generating.run(async (call) => {
        const key = field === "chatExamples" ? "messageExamples" : field;
        const written = await this.unbale.eliza(this.address).generate({ ...call, field, mode, character: this.#character });
        this.#set({ [key]: written[key] });
      });
    };
    return html`<div class="toolbar">
        <button type="button" @click=${start("append")}>Generate more</button><button type="button" @click=${start("replace")}>Generate anew</button>
      </div>
      ${this.#generatedField === field ? status(this.#generating, "generating", { retry: false }) : nothing}`;
  }
}
