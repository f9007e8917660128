import { z } from "zod";
import { nestsDeeperThan } from "../lib/json.ts";
import { hint, suggest } from "../lib/suggest.ts";
import { shorten } from "../lib/text.ts";
import { maxNesting, maxProblems, tooDeep } from "./reading-limits.ts";

export type Path = (string | number)[];
export interface Issue {
  path: Path;
  message: string;
}

type Fields = Record<string, unknown>;
export const isMap = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * Holds a value that a person wrote to a schema, and collects every mistake. It forgives what YAML makes of harmless
 * habits: an empty section counts as absent, and an unquoted `1.10` or `true` is text where text is wanted.
 * `spelling` gives a scalar as it was written.
 */
export function lenientRead(
  root: z.ZodType,
  input: unknown,
  spelling: (path: Path) => string | undefined = () => undefined,
): { value: unknown; issues: Issue[] } {
  if (nestsDeeperThan(maxNesting, input)) return { value: undefined, issues: [{ path: [], message: tooDeep }] };
  const issues: Issue[] = [];
  const complain = (path: Path, message: string) => void issues.push({ path, message });

  function read(schema: z.core.$ZodType, value: unknown, path: Path): unknown {
    if (issues.length >= maxProblems) return undefined;
    if (schema instanceof z.ZodOptional) return read(schema.unwrap(), value, path);
    if (schema instanceof z.ZodNullable) return value === null ? null : read(schema.unwrap(), value, path);
    if (schema instanceof z.ZodUnion) return readUnion(schema.options, value, path);
    const before = issues.length;
    const tidied = tidy(schema, value, path);
    if (issues.length === before) validate(schema, tidied, path);
    return tidied;
  }

  function validate(schema: z.core.$ZodType, value: unknown, path: Path) {
    for (const issue of z.safeParse(schema, value, { error: explain }).error?.issues ?? []) {
      complain([...path, ...(issue.path as Path)], issue.message);
    }
  }

  function tidy(schema: z.core.$ZodType, value: unknown, path: Path): unknown {
    if (schema instanceof z.ZodObject && isMap(value)) return readObject(schema.shape, value, path);
    if (schema instanceof z.ZodRecord && isMap(value)) return readRecord(schema, value, path);
    if (schema instanceof z.ZodArray && Array.isArray(value)) {
      // A list that is too long is refused for that alone, and not first read to its end.
      const maximum = maxLengthOf(schema);
      if (value.length > maximum) return complain(path, `must be at most ${maximum} items`);
      return value.map((item, index) => read(schema.element, item, [...path, index]));
    }
    if (schema instanceof z.ZodString && typeof value !== "string" && (value === null || typeof value !== "object")) {
      return value === null ? "" : (spelling(path) ?? String(value));
    }
    const wantsNumber = schema instanceof z.ZodNumber || schema instanceof z.ZodLiteral;
    return wantsNumber && typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value;
  }

  function readObject(shape: z.core.$ZodShape, fields: Fields, path: Path): Fields {
    const known = Object.keys(shape);
    const unknown = Object.keys(fields)
      .filter((key) => !known.includes(key) && !key.startsWith("x-"))
      .slice(0, maxProblems);
    for (const key of unknown) complain([...path, key], `is not a known key. ${hint(key, known)}`);
    const misspelt = unknown.map((key) => suggest(key, known));
    const result: Fields = {};
    for (const [key, schema] of Object.entries(shape)) {
      const optional = schema instanceof z.ZodOptional;
      const isEmptySection = fields[key] === null && optional && !z.safeParse(schema, null).success;
      if (fields[key] !== undefined && !isEmptySection) result[key] = read(schema, fields[key], [...path, key]);
      else if (!optional && !misspelt.includes(key)) complain(path, `needs the key "${key}"`);
    }
    return result;
  }

  function readRecord({ keyType, valueType }: z.ZodRecord, fields: Fields, path: Path): Fields {
    const entries = Object.entries(fields).map(([key, value]) => {
      if (issues.length < maxProblems) validate(keyType, key, [...path, key]);
      const empty = valueType instanceof z.ZodObject ? {} : valueType instanceof z.ZodArray ? [] : null;
      return [key, read(valueType, value ?? empty, [...path, key])];
    });
    return Object.fromEntries(entries);
  }

  /** Objects in a union are told apart by their first key. */
  function readUnion(options: readonly z.core.$ZodType[], value: unknown, path: Path): unknown {
    const objects = options.filter((option) => option instanceof z.ZodObject);
    const leads = objects.map((option) => Object.keys(option.shape)[0] ?? "");
    if (isMap(value) && objects.length > 0) {
      const known = objects.flatMap((option) => Object.keys(option.shape));
      const meant = Object.keys(value).map((key) => (known.includes(key) ? key : suggest(key, leads)));
      const chosen =
        objects[leads.findIndex((lead) => meant.includes(lead))] ??
        objects.find((option, index) => option.shape[leads[index] ?? ""] instanceof z.ZodOptional);
      if (chosen) return read(chosen, value, path);
    } else {
      const plain = options.filter((option) => !(option instanceof z.ZodObject));
      const chosen =
        plain.find((option) => z.safeParse(option, value).success) ??
        plain.find((option) => hasShapeOf(value, option)) ??
        plain[0];
      if (chosen) return read(chosen, value, path);
    }
    const found = isMap(value) && Object.keys(value).length > 0 ? `has ${Object.keys(value).join(", ")}, but ` : "";
    complain(path, `${found}needs one of these keys: ${leads.join(", ")}`);
    return value;
  }

  return { value: read(root, input, []), issues };
}

const maxLengthOf = ({ def }: z.ZodArray) =>
  def.checks?.find((check) => check instanceof z.core.$ZodCheckMaxLength)?._zod.def.maximum ?? Infinity;

const hasShapeOf = (value: unknown, schema: z.core.$ZodType) =>
  schema instanceof (Array.isArray(value) ? z.ZodArray : isMap(value) ? z.ZodRecord : z.ZodString);

const kinds: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a map of keys and values",
  record: "a map of keys and values",
};

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_type")
    return `must be ${kinds[issue.expected] ?? issue.expected}, not ${nameOf(issue.input)}`;
  if (issue.code === "invalid_value" && issue.values.length > 1) return `must be one of ${issue.values.join(", ")}`;
  if (issue.code === "too_small") return issue.origin === "number" ? `must be at least ${issue.minimum}` : "is empty";
  if (issue.code !== "too_big") return undefined;
  const unit = issue.origin === "array" ? " items" : issue.origin === "string" ? " characters" : "";
  return `must be at most ${issue.maximum}${unit}`;
}

function nameOf(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (isMap(value)) return "a map";
  return value === null || value === undefined ? "empty" : shorten(JSON.stringify(value), 60);
}
