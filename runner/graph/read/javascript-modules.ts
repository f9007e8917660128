import { bindingOf, type Definition, type Expression, isDefinition, memberOf, unknown } from "../facts.ts";
import type { Reader, Rules } from "./reader.ts";
import type { Syntax } from "./syntax.ts";

/** The member of a file that stands for the whole of it: `module.exports = …`. */
export const wholeExport = "export=";

/** The member of a file that holds what it says in `declare global`. */
export const globalDeclarations = "declare global";

const unquoted = (node: Syntax | undefined) => node?.text.replace(/^["']|["']$/g, "") ?? "";

function readImport(node: Syntax, reader: Reader): void {
  const required = node.child("import_require_clause");
  const module = reader.import(unquoted((required ?? node).field("source")), node);
  for (const part of (required ?? node.child("import_clause"))?.children ?? []) {
    if (part.type === "identifier") reader.bind(part.text, required ? module : memberOf(module, "default"));
    if (part.type === "namespace_import") reader.bind(part.children[0]?.text ?? "", module);
    for (const specifier of part.all("import_specifier")) {
      const name = specifier.field("name");
      reader.bind(unquoted(specifier.field("alias") ?? name), memberOf(module, unquoted(name), specifier.start));
    }
  }
}

function readExport(node: Syntax, reader: Reader): void {
  const [source, declaration, clause] = [node.field("source"), node.field("declaration"), node.child("export_clause")];
  const module = source && reader.import(unquoted(source), node);
  const add = (name: string, value: Expression) => reader.addMember(reader.within, name, value);
  if (clause) {
    for (const specifier of clause.children) {
      const name = specifier.field("name") ?? specifier;
      add(unquoted(specifier.field("alias") ?? name), module ? memberOf(module, unquoted(name)) : reader.name(name));
    }
  } else if (module) {
    const alias = node.child("namespace_export")?.children[0];
    if (alias) add(unquoted(alias), module);
    else reader.unit.wildcards.push(module);
  } else if (declaration) {
    const value = reader.read(declaration);
    if (isDefinition(value)) decorate(value, node, reader);
    if (/\bdefault\s+$/.test(node.before(declaration))) add("default", value);
    else for (const name of namesIn(declaration)) reader.within.members?.set(name.text, reader.name(name));
  } else {
    const value = node.field("value") ?? node.children.at(-1);
    add(node.field("value") ? "default" : wholeExport, readExported("default", value, node, reader));
  }
}

function namesIn(node: Syntax): Syntax[] {
  if (/identifier(_pattern)?$/.test(node.type)) return [node];
  const part = node.field("name") ?? node.field("left") ?? node.field("value");
  return (part ? [part] : node.children).flatMap(namesIn);
}

/** A class's decorators may stand before `export`. */
function decorate(definition: Definition, statement: Syntax, reader: Reader): void {
  const calls = statement.all("decorator").map(({ children }) => reader.read(children[0]));
  if (calls.length === 0) return;
  definition.start = statement.start;
  definition.decorators = calls.filter((call) => call.kind === "call");
}

/** To export something is not to use it. */
function readExported(name: string, node: Syntax | undefined, statement: Syntax, reader: Reader): Expression {
  const value = reader.readPart(node);
  if (["name", "member", "import", "file"].includes(value.kind)) return value;
  if (value.kind !== "object") return reader.declare(node?.field("name")?.text ?? name, value, statement);
  const listed = new Set(value.members?.values());
  reader.unit.references = reader.unit.references.filter((reference) => !listed.has(reference));
  return name === "default" ? value : reader.declare(name, value, statement);
}

/** Reads an assignment if it is one of CommonJS's exports. */
export function exportAssignment(node: Syntax, reader: Reader): Expression | undefined {
  const [found, name] = /^(?:module\.)?exports(?:\.([\w$]+))?$/.exec(node.field("left")?.text ?? "") ?? [];
  if (!found) return undefined;
  const right = node.field("right");
  const value = right ? readExported(name ?? "default", right, node, reader) : unknown;
  if (reader.file.members?.get(name ?? wholeExport) !== value)
    reader.addMember(reader.file, name ?? wholeExport, value);
  return value;
}

/** The file itself, where CommonJS's `exports` or `module.exports` is read. */
export const ownExports = (node: Syntax, reader: Reader): Expression | undefined =>
  node.end - node.start < 15 &&
  /^(module\.)?exports$/.test(node.text) &&
  !bindingOf({ name: "exports", scope: reader.scope })
    ? reader.file
    : undefined;

export const moduleRules: Rules = { import_statement: readImport, export_statement: readExport };
