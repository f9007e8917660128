import { type Expression, either, elementOf, instanceOf, listOf, memberOf, unknown } from "../facts.ts";
import { readFunction, resultName, typeRules } from "./go-types.ts";
import { bindImport, holding } from "./idioms.ts";
import { binary, block, each, firstChild, type Reader, type Rules, reference } from "./reader.ts";
import type { Syntax } from "./syntax.ts";

/** Since Go 1.26, `new` also takes a value. The grammar takes only types there, so it is shown another name. */
const newAlias = "n_w";
export const forGrammar = (source: string): string =>
  source.replace(/\bnew(?=\((?!(\[|map\[)[^{)]*\)|(chan|struct|func|interface)\b))/g, newAlias);

function readImport(node: Syntax, reader: Reader): void {
  const path = node.field("path")?.text.slice(1, -1) ?? "";
  const module = reader.import(path, node);
  const usual = path.replace(/[/.]v\d+$/, "").replace(/.*\/(go-)?|[.-]go$/g, "");
  const name = node.field("name")?.text ?? usual;
  if (name === ".") reader.unit.wildcards.push(module);
  else bindImport(name, module, reader);
}

/** A value for each of `count` names. One call may give them all. */
function readValues(list: Syntax | undefined, count: number, reader: Reader): Expression[] {
  const values = list?.type === "expression_list" ? reader.readAll(list.children) : [reader.read(list)];
  const [first] = values;
  const further = (index: number) => (first?.kind === "call" ? memberOf(first.callee, resultName(index)) : unknown);
  return Array.from({ length: count }, (_, index) => values[index] ?? further(index));
}

/** A local name counts from here on, so that `user := user.New()` still means the package on its right. */
function declareLocals(names: Syntax[], values: Expression[], reader: Reader): void {
  reader.scope = { parent: reader.scope, within: reader.within };
  for (const [index, { text }] of names.entries()) reader.bind(text, values[index] ?? unknown);
}

function readVariables(node: Syntax, reader: Reader): void {
  const [names, type] = [node.fields("name"), reader.read(node.field("type"))];
  const values = readValues(node.field("value"), names.length, reader).map((value) => holding(type, value));
  if (reader.within !== reader.file) return void declareLocals(names, values, reader);
  for (const [index, { text }] of names.entries()) {
    if (text !== "_") reader.bind(text, reader.declare(text, values[index] ?? unknown, node));
  }
}

function readAssignment(node: Syntax, reader: Reader): void {
  const targets = node.field("left")?.children ?? [];
  const values = readValues(node.field("right"), targets.length, reader);
  if (node.operator === ":=") return void declareLocals(targets, values, reader);
  for (const [index, target] of targets.entries()) {
    reader.read(target);
    if (target.type === "identifier" && node.operator === "=") reader.assign(target.text, values[index] ?? unknown);
  }
}

/** A struct's literal is a call of its type, with the fields as named arguments. */
function readLiteral(whole: Syntax, body: Syntax | undefined, type: Expression, reader: Reader): Expression {
  const itemType = type.kind === "list" ? (type.items[0] ?? unknown) : unknown;
  const entries = (body?.children ?? []).map((entry): [string, Expression] => {
    const [key, value] = [entry.field("key"), (entry.field("value") ?? entry).children[0]];
    if (type.kind === "list") reader.read(key);
    const isBare = value?.type === "literal_value";
    return [key?.text ?? "", isBare ? readLiteral(value, value, itemType, reader) : reader.read(value)];
  });
  if (type.kind === "list") return listOf(...entries.map(([, value]) => value), itemType);
  if (type.kind !== "instance") return unknown;
  const call = reader.call(whole, type.of, [], body?.start);
  return Object.assign(call, { named: new Map(entries), typeArguments: type.typeArguments });
}

function readCall(node: Syntax, reader: Reader): Expression {
  const [target, list] = [node.field("function"), node.field("arguments")];
  const read = reader.readPart(target);
  // `parse[Order](body)` has the form of a call of a table's entry.
  const callee = read.kind === "element" ? either(read, read.of) : read;
  const values = reader.readAll(list?.children);
  const [first = unknown] = values;
  if (target?.text === "new" || target?.text === newAlias)
    return first.kind === "name" || first.kind === "member" ? instanceOf(first) : first;
  if (target?.text === "make") return first;
  const call = reader.call(node, callee, values, list?.start);
  if (node.field("type_arguments")) call.typeArguments = reader.readAll(node.field("type_arguments")?.children);
  return call;
}

function readTypeSwitch(node: Syntax, reader: Reader): void {
  reader.read(node.field("initializer"));
  const value = reader.read(node.field("value"));
  for (const branch of node.all("type_case", "default_case")) {
    const types = reader.readAll(branch.fields("type"));
    reader.inside(undefined, () => {
      declareLocals(node.field("alias")?.children ?? [], types.length === 1 ? types : [value], reader);
      reader.readAll(branch.children.filter(({ role }) => role !== "type"));
    });
  }
}

export const goRules: Rules = {
  ...typeRules,
  ...each("block if_statement for_statement expression_switch_statement", block),
  ...each("expression_case default_case communication_case", block),
  ...each("parenthesized_expression variadic_argument slice_expression", firstChild),
  ...each("interpreted_string_literal raw_string_literal", (node, reader) => reader.text(node.children)),
  ...each("var_spec const_spec", readVariables),
  ...each("short_var_declaration assignment_statement receive_statement", readAssignment),
  ...each("method_declaration func_literal", readFunction),
  identifier: reference,
  import_spec: readImport,
  call_expression: readCall,
  binary_expression: binary,
  type_switch_statement: (node, reader) => reader.inside(undefined, () => readTypeSwitch(node, reader)),
  selector_expression: (node, reader) => reader.member(node.field("operand"), node.field("field")),
  index_expression: (node, reader) => elementOf(reader.readAll(node.children)[0] ?? unknown),
  type_assertion_expression: (node, reader) => reader.readAll(node.children)[1],
  return_statement: (node, reader) => reader.returns(readValues(node.children[0], 1, reader)[0] ?? unknown),
  composite_literal: (node, reader) => readLiteral(node, node.field("body"), reader.read(node.field("type")), reader),

  package_clause(node, reader) {
    reader.unit.packageName = node.children[0]?.text;
  },

  function_declaration(node, reader) {
    const definition = readFunction(node, reader);
    reader.bind(definition.name ?? "", definition);
  },

  unary_expression(node, reader) {
    const value = reader.read(node.children[0]);
    return node.text.startsWith("<-") ? elementOf(value) : value;
  },

  // A call of a generic function with one argument parses as a conversion.
  type_conversion_expression(node, reader) {
    const [type = unknown, value = unknown] = reader.readAll(node.children);
    if (type.kind !== "instance") return type;
    return Object.assign(reader.call(node, type.of, [value]), { typeArguments: type.typeArguments });
  },

  range_clause(node, reader) {
    const [names, item] = [node.field("left")?.children ?? [], elementOf(reader.read(node.field("right")))];
    declareLocals(names, names.length === 1 ? [item] : [unknown, item], reader);
  },
};
