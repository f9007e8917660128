import { groupBy } from "../../lib/lists.ts";
import { printable } from "../../lib/text.ts";
import { compareLines, type LineChange } from "./lines.ts";
import { maskOpaque } from "./opaque.ts";
import { allOf, differsSteadily, mapSamples, mapSides, type Samples } from "./pass.ts";

/** A name and a line of its value. The items of a list share a name, so that their order is a matter of its own. */
export type Field = [name: string, line: string];

export interface FieldChange extends LineChange {
  name: string;
}

const maxLeaves = 20_000;
const maxNames = 2000;
const maxDepth = 30;
const longLine = 300;

export function linesOf(text: string): string[] {
  return printable(text)
    .split("\n", maxLeaves)
    .flatMap((line) => (line.length > longLine ? line.split(/(?<=[.!?] |[;}。])/, maxLeaves) : [line]))
    .map((line) => line.trim())
    .filter(Boolean);
}

export const textFields = (name: string, text: string): Field[] => linesOf(text).map((line) => [name, line]);

/** JSON by its leaves, HTML by its words, and anything else by its lines. */
export function contentFields(name: string, content: string): Field[] {
  if (/^\s*[[{]/.test(content)) {
    try {
      return jsonFields(name, JSON.parse(content));
    } catch {
      // It only began like JSON.
    }
  }
  if (content.includes("\0")) return [[name, "binary data"]];
  return textFields(name, /^\s*<(!doctype html|html)/i.test(content) ? withoutMarkup(content) : content);
}

/** Markup and scripts change with every build. What they do to the page is seen in the browser. */
const withoutMarkup = (html: string) =>
  html.replace(/<(script|style)\b.*?(?:<\/\1>|$)|<!--.*?(?:-->|$)/gis, "").replace(/<[^<>]*>/g, "\n");

function jsonFields(root: string, json: unknown): Field[] {
  const fields: Field[] = [];
  const visit = (name: string, value: unknown, depth: number) => {
    if (fields.length >= maxLeaves || depth > maxDepth) return;
    const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
    if (entries.length === 0) fields.push(...textFields(name, JSON.stringify(value)));
    for (const [key, item] of entries.slice(0, maxLeaves)) {
      visit(Array.isArray(value) ? `${name}[]` : `${name}.${maskOpaque(key.slice(0, 200))}`, item, depth + 1);
    }
  };
  visit(root, json, 0);
  return fields;
}

export function compareFields(samples: Samples<Field[]>, isOrdered = true): FieldChange[] {
  const groups = mapSamples(samples, (fields) => groupBy(fields, ([name]) => name));
  const names = new Set(allOf(groups).flatMap((group) => [...group.keys()]));
  return [...names].slice(0, maxNames).flatMap((name) => {
    const lines = mapSamples(groups, (group) => group.get(name)?.map(([, line]) => line) ?? []);
    const changes = compareLines(lines, isOrdered);
    return (changes.length > 0 ? changes : cameOrWent(lines)).map((change) => ({ ...change, name }));
  });
}

/** A field whose value is all noise can still be new, or gone. */
function cameOrWent(lines: Samples<string[]>): LineChange[] {
  if (!differsSteadily(mapSamples(lines, ({ length }) => Math.sign(length)))) return [];
  return [{ key: "presence", ...mapSides(lines, ([first]) => first?.[0]) }];
}
