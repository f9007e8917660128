import { stripVTControlCharacters } from "node:util";

/** Keeps the start of a text, and says how much is missing. */
export function truncate(text: string, limit: number): string {
  if (text.length <= limit) return text;
  // A copy, since a slice would keep the whole of a long text alive.
  const start = structuredClone(withoutSplitCharacter(text.slice(0, limit)));
  return `${start}… [${text.length - limit} more characters]`;
}

/** Fits a text into exactly `limit` characters, for fields with a hard size. */
export function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${withoutSplitCharacter(text.slice(0, limit - 1))}…`;
}

const withoutSplitCharacter = (text: string) => text.replace(/[\uD800-\uDBFF]$/, "");

/** Removes what could move a cursor, recolour a terminal or reorder a line. Tabs and newlines stay. */
export function printable(text: string): string {
  return stripVTControlCharacters(text.replaceAll("\r\n", "\n")).replace(
    /[^\P{Cc}\n\t]|[\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu,
    "\uFFFD",
  );
}

export const oneLine = (text: string): string => printable(text).replace(/\s+/g, " ").trim();

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const grouped = (count: number): string => count.toLocaleString("en-US");

/** As `plural`, for numbers that may run to thousands. */
export const counted = (count: number, noun: string): string =>
  plural(count, noun).replace(String(count), grouped(count));

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // "fetch failed" says nothing: the reason is in its cause.
  const cause = error.cause instanceof Error ? messageOf(error.cause) : "";
  const message = error.message || ("code" in error ? String(error.code) : error.name);
  return cause && !message.includes(cause) ? `${message}: ${cause}` : message;
}

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Case and white space do not count. */
export const mentions = (text: string, part: string): boolean =>
  oneLine(text).toLowerCase().includes(oneLine(part).toLowerCase());

export const pascalCase = (words: string): string =>
  words.replace(/(?:^|[-_/.]+)(\w)/g, (_, first) => first.toUpperCase());

/** GitHub Actions and Azure Pipelines obey `::name`, `##[name]` and `##vso[name]` in a job's output. */
export const withoutCiCommands = (text: string): string => text.replace(/^[^\S\n]*:(?=:)|#(?=#(?:vso)?\[)/gm, "$& ");

/** With an empty line between them. Absent and empty ones are left out. */
export const paragraphs = (parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n\n");

/** As `paragraphs`, for paragraphs that are lists of lines. */
export const joinBlocks = (blocks: string[][]): string => paragraphs(blocks.map((lines) => lines.join("\n")));
