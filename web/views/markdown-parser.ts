import MarkdownIt from "markdown-it";

// A link's definition would be read by the model and shown to nobody, so it stays text.
export const parser = new MarkdownIt({ html: false, linkify: false, maxNesting: 20 }).disable("reference");
// Nothing is followed or loaded, so every target can be shown, the nasty ones above all.
parser.validateLink = () => true;
