import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { stringify } from "yaml";
import { fieldsOf, type Schema, type Value } from "./values.ts";

const root = fileURLToPath(new URL("../..", import.meta.url));

const introduction = `Every value of [the chart](chart.md), from the comments in its \`values.yaml\`. The chart refuses a key that it does not
know. In limits for sandboxes, CPU amounts are strings (\`"2"\`, \`500m\`) and sizes are in \`Mi\` or \`Gi\`.`;

/** docs/helm-values.md, as the formatter would leave it. */
export async function referencePage({ keys }: Value, notice: string): Promise<string> {
  const groups = keys.filter((value) => value.keys.length > 0);
  const singles = keys.filter((value) => value.keys.length === 0);
  const blocks = [
    `<!-- ${notice} -->`,
    "# Helm values",
    introduction,
    ...section("Top level", "", singles),
    ...groups.flatMap((group) => section(nameOf(group), group.description, group.keys.flatMap(rowsOf), [group])),
  ];
  const input = `${blocks.filter(Boolean).join("\n\n")}\n`;
  const options = { input, cwd: root, preferLocal: true, stripFinalNewline: false };
  return (await execa("biome", ["format", "--stdin-file-path=docs/helm-values.md"], options)).stdout;
}

const nameOf = ({ path }: Value) => path.join(".");
const code = (text: string) => `\`${text}\``;
const rowsOf = (value: Value): Value[] => [...(value.description ? [value] : []), ...value.keys.flatMap(rowsOf)];

function section(title: string, description: string, rows: Value[], owners: Value[] = []): string[] {
  const table = [["Value", "Type", "Default", "Meaning"], ["---", "---", "---", "---"], ...rows.map(cellsOf)];
  return [
    `## ${title}`,
    prose(description),
    table.map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`).join("\n"),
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
  const lines = value.example.map((line) => line.slice(margin));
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

/** A comment is plain text, but for code in backticks, addresses, and the names of pages, which become links. */
function prose(comment: string): string {
  const special = /`[^`]*`|docs\/(?<page>[\w-]+\.md)(?<anchor>#[\w-]+)?|(?<address>https?:\/\/\S*[\w/])|[\\*_<[]/g;
  return comment.replace(special, (match, page?: string, anchor = "", address?: string) => {
    if (page) return `[${page}](${page}${anchor})`;
    if (address) return code(address);
    return match.length === 1 ? `\\${match}` : match;
  });
}
