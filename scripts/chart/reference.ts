import { stringify } from "yaml";
import { code, prose, table } from "../reference/markdown.ts";
import { fieldsOf, type Schema, type Value } from "./values.ts";

const introduction = `Every value of [the chart](operator.md), from the comments in its \`values.yaml\`. The chart refuses a key that it does not
know. In limits for sandboxes, CPU amounts are strings (\`"2"\`, \`500m\`) and sizes are in \`Mi\` or \`Gi\`.`;

export function helmValuesPage({ keys }: Value): string[] {
  const groups = keys.filter((value) => value.keys.length > 0);
  const singles = keys.filter((value) => value.keys.length === 0);
  return [
    "# Helm values",
    introduction,
    ...section("Top level", "", singles),
    ...groups.flatMap((group) => section(nameOf(group), group.description, group.keys.flatMap(rowsOf), [group])),
  ];
}

const nameOf = ({ path }: Value) => path.join(".");
const rowsOf = (value: Value): Value[] => [...(value.description ? [value] : []), ...value.keys.flatMap(rowsOf)];

function section(title: string, description: string, rows: Value[], owners: Value[] = []): string[] {
  return [
    `## ${title}`,
    prose(description),
    table(["Value", "Type", "Default", "Meaning"], rows.map(cellsOf)),
    ...[...owners, ...rows].filter(({ example }) => example.length > 0).map(exampleOf),
  ];
}

function cellsOf(value: Value): string[] {
  const inline = stringify(value.default, { collectionStyle: "flow", lineWidth: 0 }).trim();
  const facts = value.keys.length > 0 ? ["group", ""] : [typeOf(value.schema), code(inline)];
  return [code(nameOf(value)), ...facts, prose(value.description)];
}

function exampleOf(value: Value): string {
  const margin = Math.min(...value.example.map((line) => line.search(/\S/)));
  const parents = value.path.map((key, depth) => `${"  ".repeat(depth)}${key}:`);
  const lines = [...parents, ...value.example.map((line) => "  ".repeat(parents.length) + line.slice(margin))];
  return `An example for ${code(nameOf(value))}:\n\n${["```yaml", ...lines, "```"].join("\n")}`;
}

function typeOf(schema: Schema): string {
  const choices = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (choices) return choices.map((choice) => code(choice === "" ? '""' : String(choice))).join(" or ");
  if (schema.anyOf) return [...new Set(schema.anyOf.map(typeOf))].join(" or ");
  if (schema.type === "array") return `list of ${typeOf(schema.items as Schema)}`;
  if (schema.properties) return code(`{ ${Object.keys(fieldsOf(schema)).join(", ")} }`);
  if (schema.type === "object") return `map of ${typeOf(schema.additionalProperties as Schema)}`;
  if (schema.minimum !== undefined && schema.minimum > 0) return `${schema.type}, at least ${schema.minimum}`;
  return [schema.type ?? "anything"].flat().join(" or ");
}
