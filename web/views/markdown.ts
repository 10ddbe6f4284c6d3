// Markdown becomes DOM nodes straight from its tokens. No string is ever parsed as HTML, and no attribute comes from the text.
import MarkdownIt from "markdown-it";

const parser = new MarkdownIt({ html: false, linkify: false, maxNesting: 20 });
// Nothing is followed or loaded, so every target can be shown, the nasty ones above all.
parser.validateLink = () => true;

type Token = ReturnType<typeof parser.parse>[number];

const TAGS = new Set(["p", "ul", "ol", "li", "blockquote", "strong", "em", "s", "table", "thead", "tbody", "tr", "th", "td"]);

function element(tag: string, className = "", text = ""): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function container(token: Token): HTMLElement {
  if (token.type === "link_open") return element("span", "link");
  // An archive's headings stay out of the page's own outline.
  const made = token.type === "heading_open" ? element("p", `heading ${token.tag}`) : element(TAGS.has(token.tag) && !token.hidden ? token.tag : "span");
  if (made instanceof HTMLOListElement) made.start = Number(token.attrGet("start") ?? 1);
  if (token.block && token.level === 0) made.dir = "auto";
  return made;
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
      return element("span", "target", `Image not loaded: ${token.content} ${token.attrGet("src") ?? ""}`);
    default:
      return token.content;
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
      const target = closed?.token.attrGet("href");
      if (target && target !== closed?.node.textContent) closed?.node.after(" ", element("span", "target", String(target)));
    }
  }
  return root;
}

export function markdown(text: string): HTMLElement {
  const prose = element("div", "prose");
  prose.append(build(parser.parse(text, {})));
  return prose;
}
