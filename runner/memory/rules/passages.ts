import { parse, postprocess, preprocess } from "micromark";
import { oneLine } from "../../../lib/text.ts";

/** A paragraph or a list's item, with what it must be read under. */
export interface Passage {
  text: string;
  line: number;
  /** The outermost first, without the document's title. */
  headings: string[];
  /** What its lists hang from, such as "Never:" or an outer item. */
  leads: string[];
  isItem: boolean;
  /** A list hangs from it. */
  isLead: boolean;
}

/** A bold line by itself serves many authors as a heading. */
const boldLine = /^(\*\*|__)[^*\n]{1,60}\1:?$/;
const deepestHeading = 7;

/** The prose of a Markdown text. Code blocks, tables and comments are left out. */
export function passagesOf(markdown: string): { title?: string; passages: Passage[] } {
  const passages: Passage[] = [];
  const lists: { lead?: Passage; item?: Passage }[] = [];
  let headings: { depth: number; text: string }[] = [];
  let previous: Passage | undefined;

  const titles: string[] = [];

  function addHeading(depth: number, text: string) {
    if (depth === 1) titles.push(plain(text));
    headings = [...headings.filter((heading) => heading.depth < depth), { depth, text: plain(text) }];
    previous = undefined;
  }

  function addParagraph(source: string, line: number) {
    const list = lists.at(-1);
    if (!list && boldLine.test(source)) return addHeading(deepestHeading, source);
    if (/^\s*\|/.test(source)) return;
    const leads = lists.flatMap(({ lead }) => lead ?? []);
    for (const lead of leads) lead.isLead = true;
    for (const part of partsOf(source)) {
      previous = {
        text: plain(part.text),
        line: line + part.offset,
        headings: headings.map(({ text }) => text),
        leads: leads.map(({ text }) => text),
        isItem: list !== undefined,
        isLead: false,
      };
      passages.push(previous);
    }
    if (list) list.item = previous;
  }

  for (const [kind, token, context] of eventsOf(withoutTags(markdown))) {
    const source = () => context.sliceSerialize(token);
    if (token.type === "listOrdered" || token.type === "listUnordered") {
      const lead = lists.at(-1)?.item ?? (previous?.text.endsWith(":") ? previous : undefined);
      if (kind === "enter") lists.push({ lead });
      else lists.pop();
      previous = undefined;
    } else if (kind === "exit") continue;
    else if (token.type === "paragraph") addParagraph(source(), token.start.line);
    else if (token.type === "codeFenced") previous = undefined;
    else if (token.type === "setextHeading") addHeading(/=\s*$/.test(source()) ? 1 : 2, source().replace(/\n.*$/, ""));
    else if (token.type === "atxHeading") addHeading(source().search(/[^#]|$/), source().replace(/^#+|\s#+\s*$/g, ""));
  }
  const isSection = (heading: string) => titles.length > 1 || heading !== titles[0];
  return {
    title: titles.length === 1 ? titles[0] : undefined,
    passages: passages.map((passage) => ({ ...passage, headings: passage.headings.filter(isSection) })),
  };
}

// Rule files are often indented for no reason, and their inline markup is of no interest.
const constructs = { disable: { null: ["codeIndented", "attention", "labelStartLink", "labelStartImage"] } };

function eventsOf(markdown: string) {
  const chunks = preprocess()(markdown, undefined, true);
  return postprocess(
    parse({ extensions: [constructs] })
      .document()
      .write(chunks),
  );
}

/** Prompts wrap their rules in tags such as `<important>`, which Markdown would take for a block of HTML. */
const withoutTags = (markdown: string) => markdown.replace(/^[ \t]*<\/?[\w-]+>[ \t]*$/gm, "");

/** Plain text has a rule to a line. Wrapped prose goes on in the middle of a sentence. */
function partsOf(paragraph: string): { text: string; offset: number }[] {
  const lines = paragraph.split("\n");
  const standsAlone = (line: string) => /^\s*[\p{Lu}•*]/u.test(line);
  return lines.every(standsAlone) && !lines.some((line) => /\b(the|an?|of|to|in|and|or|with|use)$|,$/.test(line))
    ? lines.map((text, offset) => ({ text, offset }))
    : [{ text: paragraph, offset: 0 }];
}

/** Keeps code spans as they are, and drops the markup around them. */
function plain(source: string): string {
  const unlinked = oneLine(source).replace(/(?<![\w`])!?\[([^[\]]+)\]\([^()]*\)/g, "$1");
  return unlinked
    .split(/(`[^`]*`)/)
    .map((part, index) => (index % 2 === 1 ? part : part.replace(/(?<![/*])\*\*(?![/*])|<!--.*?-->/g, "")))
    .join("")
    .replace(/^(\[[ xX]\]|\[![A-Z]+\]|•)\s*/, "")
    .replace(/^(❌|🚫|⛔)\s*(?!do ?n|never|no |avoid|\s)/iu, "Not: ")
    .replace(/^[\p{Extended_Pictographic}\s]+(\uFE0F\s*)?/u, "")
    .trim();
}
