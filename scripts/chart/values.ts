import { isMap, isScalar, LineCounter, parseDocument, type YAMLMap } from "yaml";
import type { z } from "zod";

export type Schema = z.core.JSONSchema.JSONSchema;

/** A key of values.yaml, or the whole file. */
export interface Value {
  path: string[];
  description: string;
  /** The lines of its comment that are YAML. */
  example: string[];
  default: unknown;
  schema: Schema;
  /** None where its own comment covers all that is below it. */
  keys: Value[];
}

/** Helm's own, for a chart that is a dependency of another. */
const helmKeys = ["global"];

/** Groups that need no comment for each key: a Secret's key, and a container's resources. */
const uniformGroups = [
  ["name", "key"],
  ["requests", "limits"],
];

export const fieldsOf = (schema: Schema) => (schema.properties ?? {}) as Record<string, Schema>;

/** Joins each key's comment, default and schema. Throws with every key that lacks one of them. */
export function describeValues(text: string, schema: Schema): Value {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter });
  if (document.errors[0]) throw document.errors[0];
  const lines = text.split("\n");
  const problems: string[] = [];

  function commentAbove(offset: number): string[] {
    const { line, col } = lineCounter.linePos(offset);
    const startsLine = !lines[line - 1]?.slice(0, col - 1).trim();
    const above = startsLine ? lines.slice(0, line - 1) : [];
    const first = above.findLastIndex((candidate) => !/^\s*#/.test(candidate)) + 1;
    return above.slice(first).map((comment) => comment.replace(/^\s*# ?/, ""));
  }

  const entriesOf = (map: YAMLMap) =>
    map.items.flatMap(({ key, value: node }) =>
      isScalar(key) ? [{ name: String(key.value), node, comment: commentAbove(key.range?.[0] ?? 0) }] : [],
    );

  function isUniform(map: YAMLMap): boolean {
    const entries = entriesOf(map);
    if (entries.some(({ comment }) => comment.length > 0)) return false;
    return Boolean(map.flow) || uniformGroups.some((names) => entries.every(({ name }) => names.includes(name)));
  }

  function describe(path: string[], node: unknown, comment: string[], schema: Schema, given: unknown): Value {
    const isExample = (line: string) => /^(\s+\S|- )/.test(line);
    const description = comment.filter((line) => line && !isExample(line)).join(" ");
    const value = { path, description, example: comment.filter(isExample), default: given, schema };
    const fields = fieldsOf(schema);
    if (!isMap(node) || !schema.properties || isUniform(node)) {
      if (!description) problems.push(`${path.join(".")} needs a comment on the line above it.`);
      return { ...value, keys: [] };
    }
    const dotted = (name: string) => [...path, name].join(".");
    for (const name of Object.keys(fields)) {
      if (!node.has(name) && !helmKeys.includes(dotted(name))) problems.push(`${dotted(name)} needs a default.`);
    }
    const keys = entriesOf(node).flatMap(({ name, node, comment }) => {
      const field = fields[name];
      if (field) return [describe([...path, name], node, comment, field, (given as Record<string, unknown>)[name])];
      problems.push(`${dotted(name)} is not in operator/chart/values.ts.`);
      return [];
    });
    return { ...value, keys };
  }

  const whole = describe([], document.contents, [], schema, document.toJS());
  if (problems.length > 0) throw new Error(["The chart's values.yaml is incomplete:", ...problems].join("\n  "));
  return whole;
}
