import { posix } from "node:path";
import type { Syntax } from "../../../runner/graph/read/syntax.ts";

const strings = /^((interpreted_|raw_)?string(_literal)?|template_string|text_block)$/;
const numbers = /^(number|integer|float|(int|float|decimal_\w+)_literal)$/;
const comments = /\/\*[\s\S]*?\*\/|(\/\/|#).*/g;
/** What a formatter or a move adds and takes away. The nesting says what brackets did. */
const decoration = /\b(const|let|var|async|export|do|end|then)\b|[\s,;(){}\\]/g;

export const isString = ({ type }: Syntax): boolean => strings.test(type);

export const contentOf = ({ text }: Syntax): string => /^\w*("""|'''|["'`])([\s\S]*)\1$/.exec(text)?.[2] ?? text;

/** Words in a title or a message are no code. */
export const codeOf = (text: string): string => text.replace(/(["'`])(?:\\.|(?!\1)[^\\])*\1/g, '""');

export const stemOf = (path: string): string => posix.basename(path).replace(/\.\w+$/, "");

export interface Spelling {
  /** What stands for a node that is not to be spelt out. */
  standIn(node: Syntax, parent: Syntax): string | undefined;
  /** The new name of each file that was moved, without folder and ending. */
  renamed: Map<string, string>;
}

/** A text that is equal for code that differs only in layout, quotes, comments, and the way to another file. */
export function canonical(node: Syntax, spelling: Spelling): string {
  if (isString(node)) return ofString(node, spelling);
  if (numbers.test(node.type)) return String(Number(node.text.replaceAll("_", "")) || node.text.toLowerCase());
  if (node.children.length === 0) return /^[([{]/.test(node.text) ? `${node.text[0]}` : node.text;
  const gap = (from: number, to: number) =>
    node.text
      .slice(from - node.start, to - node.start)
      .replace(comments, "")
      .replace(decoration, "");
  const parts = node.children.flatMap((child, index) => [
    gap(node.children[index - 1]?.end ?? node.start, child.start),
    spelling.standIn(child, node) ?? canonical(child, spelling),
  ]);
  const words = [...parts, gap(node.children.at(-1)?.end ?? node.end, node.end)].filter(Boolean);
  return words.length === 1 ? `${words[0]}` : `(${words.join(" ")})`;
}

function ofString(node: Syntax, spelling: Spelling): string {
  const content = node
    .all("template_substitution", "interpolation")
    .reduce((text, part) => text.replace(part.text, () => `{${canonical(part, spelling)}}`), contentOf(node))
    .replace(/\\(["'`])/g, "$1");
  if (node.role === "key") return content;
  if (!/^\.\.?\/[\w./-]+$/.test(content)) return JSON.stringify(content);
  return `./${spelling.renamed.get(stemOf(content)) ?? stemOf(content)}`;
}
