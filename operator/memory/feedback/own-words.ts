import { oneLine } from "../../../lib/text.ts";

/** More than a person writes by hand. It bounds the work on a stranger's comment, which is read before it is refused. */
const maxLength = 10_000;

/** Hidden, folded away, struck out or somebody else's. One that is never closed runs to the end, as it renders. */
const foreign = [
  /<!--.*?(?:-->|$)/gs,
  /<(details|blockquote|pre|del|s|strike|table)\b.*(?:<\/\1>)|<(?:details|blockquote|pre)\b.*/gis,
  /~~[^~\n]+~~/g,
  /!\[[^[\]\n]*\]\([^()\n]*\)/g,
  /^ {0,3}\[[^\]\n]+\]:.*$/gm,
  /^(?:On .{10,200}wrote:|-- ?|-+ ?Original Message ?-+)$.*/gms,
];

const listMark = /^\s*(?:[-*+]|\d+[.)])\s+(?:\[[ x]\]\s+)?/i;
const fenceMark = /^\s*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}(?!.*`)|~{3,})/;

/** The sentences that a comment's author wrote and shows as their own. Inline code stays, in its backticks. */
export function ownSentences(markdown: string): string[] {
  const prose = withoutFences(markdown.slice(0, maxLength).replace(/\r\n?/g, "\n").replaceAll("\0", ""));
  // Code is set aside, so that no tag, full stop or asterisk in it is taken for one.
  const spans: string[] = [];
  const masked = prose.replace(/(`{1,3})(?!`)([^\n]+?)\1/g, (span) => `\0${spans.push(span) - 1}\0`);
  const shown = foreign.reduce((text, pattern) => text.replace(pattern, ""), masked);
  // Nor does a sentence end within quotation marks.
  return ownLines(
    shown.replace(/["“][^"“”\n\0]*(?:\0\d+\0[^"“”\n\0]*)*["”]/g, (words) => words.replaceAll(" ", "\u00a0")),
  )
    .flatMap((line) => plain(line).split(/(?<=[.!?]["')]?)(?<!\b(?:e\.g|i\.e|etc|vs|cf)\.|\.\.) +/i))
    .map((sentence) => oneLine(sentence.replace(/\0(\d+)\0/g, (_, index) => spans[Number(index)] ?? "")))
    .filter(Boolean);
}

function withoutFences(markdown: string): string {
  let open: string | undefined;
  const lines = markdown.split("\n").map((line) => {
    const [, fence] = fenceMark.exec(line) ?? [];
    const isCode = Boolean(open ?? fence);
    if (!open) open = fence;
    else if (fence?.startsWith(open) && line.trim() === fence) open = undefined;
    return isCode ? "" : line;
  });
  return lines.join("\n");
}

/** GitHub shows each line break of a comment, but one before a small letter only wraps a sentence. */
function ownLines(text: string): string[] {
  const lines: string[] = [];
  let isQuoted = false;
  for (const line of text.split("\n")) {
    // A line right below a quotation is shown as part of it.
    isQuoted = line.replace(listMark, "").trimStart().startsWith(">") || (isQuoted && line.trim() !== "");
    const isCode = /^(?: {4}|\t)/.test(line) && !listMark.test(line);
    if (isQuoted || isCode || /^\s*(?:#{1,6} |\|)/.test(line)) lines.push("");
    else if (/^[a-z]/.test(line) && /^.{50,}[\w,]$/.test(lines.at(-1) ?? "")) lines.push(`${lines.pop()} ${line}`);
    else lines.push(line.replace(listMark, "").trim());
  }
  return lines;
}

const plain = (line: string) =>
  line
    .replace(/\[([^[\]]*)\]\([^()]*\)/g, "$1")
    .replace(/<\/?code>/gi, "`")
    .replace(/<\/?[a-z][^<>]*>/gi, "")
    .replace(/(?<![\w/*])(\*{1,3}|_{1,2})(?=[\w\0])([^*]+?)(?<=\S)\1(?![\w/])/g, "$2")
    .replace(/[‘’]/g, "'");
