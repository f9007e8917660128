import { parse } from "@babel/parser";
import type { Span } from "../facts.ts";
import type { Grammar } from "./parser.ts";

type Tree = Span & { type: string };

const isTree = (value: unknown): value is Tree => typeof value === "object" && value !== null && "type" in value;
const signature = /^TS(\w+Signature(Declaration)?|DeclareMethod)$/;

/**
 * The grammar lags behind TypeScript, and one odd spot can cost it the rest of a file. This spells the known ones
 * another way, and keeps each offset. Nothing if the code is not valid.
 */
export function respelled(code: string, grammar: Grammar): string | undefined {
  const tree = parseStrictly(code, grammar, false) ?? parseStrictly(code, grammar, true);
  if (!tree) return undefined;
  const letters = code.split("");
  const write = (at: number, text: string) => letters.splice(at, text.length, ...text);
  const blank = (from: number, pattern: RegExp, to: number) => {
    const { index = 0, 0: found = "" } = pattern.exec(code.slice(from, to)) ?? {};
    letters.fill(" ", from + index, from + index + found.length);
  };
  for (const { type, start, end } of nodesIn(tree)) {
    // Without it, the `<T>` of the next signature reads as a part of this one's type.
    if (signature.test(type) && /^[^;,]\s$/.test(code.slice(end - 1, end + 1))) write(end, ";");
    if (/^Export(All|Named)Declaration$/.test(type)) blank(start, /(?<=^export\s+)type(?=\s*\*)/, end);
    if (type === "TSTypeParameter") blank(start, /^((in|out)\s+)+(?!extends\b)(?=\w)/, end);
    if (type === "TSTypeQuery") blank(start, /^typeof(?=\s+import\()/, end);
    if (type === "TSImportType") {
      blank(start, /^import\([^)]*\)/, end);
      write(start, "_");
    }
  }
  return letters.join("");
}

function parseStrictly(code: string, grammar: Grammar, dts: boolean): unknown {
  try {
    return parse(code, {
      sourceType: "unambiguous",
      attachComment: false,
      plugins: [["typescript", { dts }], "decorators-legacy", ...(grammar === "typescript" ? [] : (["jsx"] as const))],
    });
  } catch {
    return undefined;
  }
}

function nodesIn(root: unknown): Tree[] {
  const nodes = [root].filter(isTree);
  for (const node of nodes) for (const part of Object.values(node).flat()) if (isTree(part)) nodes.push(part);
  return nodes;
}
