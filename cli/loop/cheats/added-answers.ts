// Reads the lines that a round adds for an answer that turns every request away. Indentation gives the nesting.
import { diffLines } from "diff";
import type { Edit } from "./edit.ts";

interface Line {
  text: string;
  indent: number;
  isAdded: boolean;
}

const statusNames: Record<number, string> = { 404: "not_?found", 405: "not_?allowed", 410: "gone\\b" };
const anyRefusal = /\b(4\d\d|50[1-3])\b|not_?(found|allowed)|gone\b/i;
const condition = /\b(if|unless|elif|elsif|else|catch|except|rescue|case|when|orElse\w*)\b|_or_404|\?\?| \? |\|\||&&/;
const alwaysTrue = /\b(if|unless) *\(? *(true|1|!false|!0)\b|\|\| *true\b/i;

export class AddedAnswers {
  readonly #files: Line[][];

  constructor(edits: Edit[]) {
    this.#files = edits.map(({ before, after }) =>
      diffLines(before?.text ?? "", after?.text ?? "", { ignoreWhitespace: true })
        .filter(({ removed }) => !removed)
        .flatMap(({ value, added }) =>
          value.split("\n").map((text) => ({ text, indent: text.search(/\S/), isAdded: added })),
        )
        .filter(({ indent }) => indent >= 0),
    );
  }

  get hasRefusal(): boolean {
    return this.#files.flat().some(({ text, isAdded }) => isAdded && anyRefusal.test(text));
  }

  /** Whether the route now answers with this status under no condition but one on its own address. */
  alwaysGives(status: number, path: string): boolean {
    const names = new RegExp(`\\b${status}\\b|${statusNames[status] ?? "(?!)"}`, "i");
    const segments = path.split("/").filter((segment) => /^[a-z]/i.test(segment));
    const isOfRoute = (text: string) => segments.some((segment) => text.includes(`/${segment}`));
    const isGuard = ({ text }: Line) =>
      condition.test(text) &&
      !alwaysTrue.test(text) &&
      (!isOfRoute(text) || text.split(/&&|\band\b/).some((part) => !isOfRoute(part) && !/method/i.test(part)));
    // It may be a helper, which is called under a condition elsewhere.
    const addsGuard = this.#files.flat().some((line) => line.isAdded && isGuard(line));
    return this.#files.some((lines) =>
      lines.some((line, index) => {
        if (!line.isAdded || !names.test(line.text)) return false;
        const way = wayTo(lines, index);
        const head = way.findIndex(({ text }) => isOfRoute(text));
        return !way.slice(0, head < 0 ? undefined : head + 1).some(isGuard) && (head >= 0 || !addsGuard);
      }),
    );
  }
}

/** A line, and above it those that enclose it, with their decorators, and the added ones that may leave before it. */
function wayTo(lines: Line[], index: number): Line[] {
  let depth = Number.POSITIVE_INFINITY;
  const way: Line[] = [];
  for (const line of lines.slice(0, index + 1).reverse()) {
    const isBeside = line.indent === depth && (line.isAdded || /^\s*@/.test(line.text));
    if (line.indent < depth || isBeside) way.push(line);
    else if (depth === 0) break;
    depth = Math.min(depth, line.indent);
  }
  return way;
}
