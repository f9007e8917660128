import { oneLine, paragraphs, printable, truncate } from "../../lib/text.ts";
import { type FitOptions, fit } from "../fit.ts";

export type EvidenceUrl = (path: string) => string;

export interface EvidenceLinks {
  /** Without it there are no links, and the text is complete as it is. */
  evidenceUrl?: EvidenceUrl;
  /** An address that GitHub can fetch, for the screenshots that have one. */
  imageUrl?: (path: string) => string | undefined;
}

// GitHub finds mentions, issue references, emoji and bare links after it has undone backslash escapes. Only code keeps
// them inert as they are, so prose gets an invisible joiner inside each.
const joiner = "\u2060";

/** Untrusted text as inert prose, on one line. */
export function prose(text: string, limit = 300): string {
  return truncate(oneLine(text), limit)
    .replace(/[\\`*_[\]|~$!]/g, "\\$&")
    .replace(/^([-+=]|\d+[.)])/, `${joiner}$1`)
    .replace(/[@#]|:(?=\S)|(?<![a-z\d])(?:www(?=\.)|GH(?=-))/gi, `$&${joiner}`)
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
}

const longestBackticks = (text: string) => Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));

/** Untrusted text as inline code. Not for table cells, where a bar would end it. */
export function code(text: string, limit = 500): string {
  const line = truncate(oneLine(text), limit);
  const fence = "`".repeat(longestBackticks(line) + 1);
  return fence.length > 1 || line === "" ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

export function codeBlock(text: string, limit = 3000, language: "text" | "sh" | "yaml" | "diff" = "text"): string {
  // A diff may end in a line of context that is only a space.
  return fenced(truncate(language === "diff" ? printable(text) : printable(text).trimEnd(), limit), language);
}

/** `body` as it is, in a fence that nothing in it can close. */
export function fenced(body: string, language: string): string {
  const fence = "`".repeat(Math.max(3, longestBackticks(body) + 1));
  return `${fence}${language}\n${body && `${body}\n`}${fence}`;
}

/** `summary` is ours, never the branch's. */
export const folded = (summary: string, body: string): string =>
  `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;

type Part = string | false | undefined;

export const bullets = (parts: Part[]): string => parts.flatMap((part) => (part ? [`- ${part}`] : [])).join("\n");

/** A line for each item that there is room for, and a count of the others. */
export function rows<Item>(
  items: Item[],
  options: FitOptions<Item>,
  render: (item: Item, index: number) => string,
): string {
  const { shown, omitted } = fit(items, options, render);
  return paragraphs([shown.join("\n"), omitted > 0 && `and ${omitted} more`]);
}

/** Like `rows`, on one line. */
export function series<Item>(items: Item[], room: number, render: (item: Item) => string, separator = ", "): string {
  const { shown, omitted } = fit(items, { room }, render);
  return [...shown, ...(omitted > 0 ? [`and ${omitted} more`] : [])].join(separator);
}
