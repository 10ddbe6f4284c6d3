// Markdown becomes DOM nodes straight from its tokens. No string is ever parsed as HTML, and no attribute comes from the text.
// Hidden characters are named after parsing, since an entity or an escaped address can spell one.
import type * as parsing from "./markdown-parser.ts";
import { nameHidden } from "./plain-text.ts";

// The bundler runs a required module on first use. This one unpacks its tables, and the first view needs none.
// eslint-disable-next-line @typescript-eslint/no-require-imports
const parser = () => (require("./markdown-parser.ts") as typeof parsing).parser;

type Token = ReturnType<typeof parsing.parser.parse>[number];

/** A short text can describe a huge table. Past this it is shown as it is. */
const MOST_TOKENS = 5000;
const FRONT_MATTER = /^---\r?\n([^]*?)\r?\n---[ \t]*(?:\r?\n|$)/;

const TAGS = new Set(["p", "ul", "ol", "li", "blockquote", "strong", "em", "s", "table", "thead", "tbody", "tr", "th", "td"]);

function element(tag: string, className = "", text = ""): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent: nameHidden(text) });
}

function container(token: Token): HTMLElement {
  if (token.type === "link_open") return element("span", "link");
  // An archive's headings stay out of the page's own outline.
  const made = token.type === "heading_open" ? element("p", `heading ${token.tag}`) : element(TAGS.has(token.tag) && !token.hidden ? token.tag : "span");
  if (made instanceof HTMLOListElement) made.start = Number(token.attrGet("start") ?? 1);
  if (token.block && token.level === 0) made.dir = "auto";
  return made;
}

function targetOf(token: Token): string {
  return ["href", "src", "title"].map((name) => token.attrGet(name)).filter(Boolean).join(" ");
}

function leaf(token: Token): Node | string {
  switch (token.type) {
    case "inline":
      return build(token.children ?? []);
    case "softbreak":
    case "hardbreak":
      return element("br");
    case "hr":
      return element("hr");
    case "code_inline":
      return element("code", "", token.content);
    case "fence":
    case "code_block":
      return element("pre", "", token.content);
    case "image":
      return element("span", "target", `Image not loaded: ${token.content} ${targetOf(token)}`);
    default:
      return nameHidden(token.content);
  }
}

function build(tokens: Token[]): DocumentFragment {
  const root = document.createDocumentFragment();
  const open: { node: HTMLElement; token: Token }[] = [];
  for (const token of tokens) {
    const parent = open.at(-1)?.node ?? root;
    if (token.nesting === 1) {
      open.push({ node: parent.appendChild(container(token)), token });
    } else if (token.nesting === 0) {
      parent.append(leaf(token));
    } else {
      const closed = open.pop();
      const target = closed && targetOf(closed.token);
      if (target && target !== closed.node.textContent) closed.node.after(" ", element("span", "target", target));
    }
  }
  return root;
}

export function markdown(text: string): HTMLElement {
  const prose = element("div", "prose");
  const [head = "", fields] = FRONT_MATTER.exec(text) ?? [];
  const body = text.slice(head.length);
  const tokens = parser().parse(body, {});
  if (fields) prose.append(element("pre", "", fields));
  prose.append(tokens.length > MOST_TOKENS ? element("pre", "", body) : build(tokens));
  return prose;
}
