// Brackets, blocks and strings, as JavaScript, Python and Go all write them.

const maxSpan = 20_000;
const token = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|(?<![:\\])\/\/.*|(?<=\s)# .*|\\.|[()[\]{},]/g;

/** What stands between the bracket at `open` and its partner, split at its own commas. */
export function argumentsAt(text: string, open: number): { parts: string[]; end: number } {
  const span = text.slice(open, open + maxSpan);
  const parts: string[] = [];
  let [depth, start] = [0, 1];
  for (const { 0: found, index } of span.matchAll(token)) {
    if ("([{".includes(found)) depth += 1;
    if (")]}".includes(found)) depth -= 1;
    if (depth === 0 || (depth === 1 && found === ",")) {
      parts.push(span.slice(start, index).trim());
      start = index + 1;
    }
    if (depth === 0) return { parts: parts.filter(Boolean), end: open + start };
  }
  return { parts: [...parts, span.slice(start).trim()], end: open + span.length };
}

/** The line at `index` with all that is indented under it. A decorator's block is that of what it decorates. */
export function blockAt(text: string, index: number): string {
  const start = text.lastIndexOf("\n", index) + 1;
  const lines = text.slice(start, start + maxSpan).split("\n");
  const indent = (lines[0] ?? "").search(/\S/);
  const starts = (line: string) => /^\s*[^\s)\]}]/.test(line) && line.search(/\S/) <= indent;
  const header = lines.findIndex((line) => starts(line) && !line.trimStart().startsWith("@"));
  const end = lines.findIndex((line, number) => number > Math.max(header, 0) && starts(line));
  return lines.slice(0, end < 0 ? undefined : end).join("\n");
}

export const lineAt = (text: string, index: number) => blockAt(text, index).split("\n", 1)[0] ?? "";

/** The text of a string literal. */
export const literal = (code = "") => /^[rf]?(["'`])([^"'`\n]*)\1$/.exec(code)?.[2];

export const literalsIn = (code: string) =>
  [...code.matchAll(/(["'`])([^"'`\n]{0,80})\1/g)].map(([, , text = ""]) => text);

export const captures = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, found = ""]) => found);

/** The router at the start of a chain, as in `const app = new Hono().get(` or `r.With(auth).Get(`. */
export function routerBefore(text: string, at: number): string {
  return captures(text.slice(Math.max(0, at - 300), at), /^[ \t]*(?:export )?(?:const )?(\w+)/gm).at(-1) ?? "";
}
