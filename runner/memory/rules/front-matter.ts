import { globsIn } from "./scope.ts";

const frontMatter = /^\s*---[ \t]*\n([\s\S]*?\n)??---[ \t]*(?:\n|$)/;
const globsKey = /^(?:globs|paths|applyTo)[ \t]*:(.*(?:\n[ \t-].*|\n\].*)*)/m;

/** It is read as text, since Cursor writes `globs: *.ts,*.tsx`, which is no YAML. The body keeps its line numbers. */
export function splitFrontMatter(text: string): { globs: string[]; body: string } {
  const [whole = "", fields = ""] = frontMatter.exec(text) ?? [];
  const body = whole.replace(/.+/g, "") + text.slice(whole.length);
  if (/^alwaysApply\s*:\s*["']?true/im.test(fields)) return { globs: [], body };
  const value = (globsKey.exec(fields)?.[1] ?? "").replace(/\s#.*/g, "").trim();
  return { globs: /^(null|~)$/.test(value) ? [] : globsIn(value.replace(/^\[([\s\S]*)\]$/, "$1")), body };
}
