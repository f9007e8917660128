import { isDeepStrictEqual } from "node:util";
import { slug } from "github-slugger";
import { z } from "zod";
import { fieldsOf, type Schema } from "../chart/values.ts";
import { code, prose, table } from "./markdown.ts";

/** A schema with a table of its own. Wherever another one holds it, that one links here. */
export interface Section {
  title: string;
  schema: z.ZodType;
  introduction?: string;
  /** The page that has its table, when this one only links to it. */
  page?: string;
}

interface Key {
  path: string;
  schema: Schema;
  isRequired: boolean;
}

type LinkTo = (schema: Schema) => string | undefined;

/** More would bury the meaning beside them. */
const mostChoicesShown = 12;

/** A heading and a table of keys for each section. It throws when a key has no description. */
export function keyTables(sections: Section[]): string[] {
  const known = sections.map((section) => ({ ...section, json: z.toJSONSchema(section.schema, { io: "input" }) }));
  const linkTo: LinkTo = (schema) => {
    const section = known.find(({ json }) => isDeepStrictEqual(shapeOf(json), shapeOf(schema)));
    return section && `[${section.title}](${section.page ?? ""}#${slug(section.title)})`;
  };
  return known.flatMap(({ title, introduction = "", page, json }) => {
    if (page) return [];
    const keys = json.anyOf ? json.anyOf.flatMap((one) => keysOfChoice(one, linkTo)) : keysOf(json, "", linkTo);
    const undescribed = keys.filter(({ schema }) => !schema.description).map(({ path }) => path);
    if (undescribed.length > 0) throw new Error(`${title}: add .describe() to ${undescribed.join(", ")}.`);
    const rows = keys.map((key) => cellsOf(key, linkTo));
    return [`## ${title}`, introduction, table(["Key", "Type", "Meaning"], rows)];
  });
}

const shapeOf = ({ $schema, description, default: _, ...shape }: Schema) => shape;
const childOf = (child: unknown) => (typeof child === "object" ? (child as Schema) : undefined);

function keysOf(schema: Schema, parent: string, linkTo: LinkTo): Key[] {
  const below = (child: Schema | undefined, path: string) =>
    !child || linkTo(child) ? [] : keysOf(child, path, linkTo);
  return [
    ...Object.entries(fieldsOf(schema)).flatMap(([name, field]) => {
      const path = parent ? `${parent}.${name}` : name;
      return [{ path, schema: field, isRequired: schema.required?.includes(name) ?? false }, ...below(field, path)];
    }),
    ...below(childOf(schema.items), `${parent}[]`),
    ...below(childOf(schema.additionalProperties), `${parent}.NAME`),
    ...(schema.anyOf ?? []).flatMap((choice) => below(choice, parent)),
  ].filter((key, index, all) => !all.slice(0, index).some((earlier) => isSameBelow(earlier, key)));
}

/** A value that may be one map or a list of them has its keys listed once. */
const isSameBelow = (a: Key, b: Key) =>
  a.path.replaceAll("[]", "") === b.path.replaceAll("[]", "") && isDeepStrictEqual(a.schema, b.schema);

/** A choice is known by its first key, and the others are listed as going with it. */
function keysOfChoice(choice: Schema, linkTo: LinkTo): Key[] {
  const [first, ...others] = linkTo(choice) ? [] : keysOf(choice, "", linkTo);
  if (!first) return [];
  const beside = (key: Key) =>
    key.path.startsWith(`${first.path}.`) ? key : { ...key, path: `${first.path} + ${key.path}` };
  return [{ ...first, isRequired: false }, ...others.map(beside)];
}

function cellsOf({ path, schema, isRequired }: Key, linkTo: LinkTo): string[] {
  const meaning = prose(schema.description ?? "").replace(/(?<!\.")(?<!\.)$/, ".");
  const hasDefault = schema.default !== undefined && typeof schema.default !== "object";
  return [
    path.split(" + ").map(code).join(" + "),
    `${typeOf(schema, linkTo)}${isRequired ? ", required" : ""}`,
    hasDefault ? `${meaning} Default: ${code(String(schema.default))}.` : meaning,
  ];
}

function typeOf(schema: Schema, linkTo: LinkTo): string {
  const link = linkTo(schema);
  if (link) return link;
  const choices = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (choices && choices.length <= mostChoicesShown) return choices.map((choice) => code(String(choice))).join(" or ");
  if (schema.anyOf) return [...new Set(schema.anyOf.map((choice) => typeOf(choice, linkTo)))].join(" or ");
  const [item, value] = [childOf(schema.items), schema.properties ? undefined : childOf(schema.additionalProperties)];
  if (schema.prefixItems) return `[${schema.prefixItems.map((part) => typeOf(part as Schema, linkTo)).join(", ")}]`;
  if (item) return `list of ${bracketed(typeOf(item, linkTo))}`;
  if (value) return `map of ${bracketed(typeOf(value, linkTo))}`;
  return [schema.type ?? "anything"].flat().join(" or ");
}

const bracketed = (type: string) => (type.includes(" or ") ? `(${type})` : type);
