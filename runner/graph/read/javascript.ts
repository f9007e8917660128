import {
  bindingOf,
  type Call,
  type Definition,
  type Expression,
  either,
  elementOf,
  instanceOf,
  isDefinition,
  listOf,
  literalOf,
  memberOf,
  spelling,
  unknown,
} from "../facts.ts";
import { readAssignment } from "./javascript-assignments.ts";
import { bindPattern, readFunction, readOverload, readTypeParameters, readValue } from "./javascript-functions.ts";
import { moduleRules, ownExports } from "./javascript-modules.ts";
import { binary, block, choice, each, firstChild, type Reader, type Rules, reference, returned } from "./reader.ts";
import type { Syntax } from "./syntax.ts";
import { keyOf, typeRules } from "./typescript.ts";

function readCall(node: Syntax, reader: Reader): Expression {
  const [target, list] = [node.field("function") ?? node.field("constructor"), node.field("arguments")];
  const callee = reader.readPart(withoutPrefix(target));
  const values = list?.type === "arguments" ? reader.readAll(list.children) : list ? [reader.read(list)] : [];
  const module = literalOf(values[0]);
  if (module !== undefined && (target?.type === "import" || target?.text === "require")) {
    const imported = reader.import(module, node);
    // Whoever loads a module late, such as a router, uses what it exports.
    if (target?.type === "import") reader.refer(memberOf(imported, "default", node.start));
    return imported;
  }
  const call = reader.call(node, callee, values, list?.start);
  const typeArguments = node.field("type_arguments");
  if (typeArguments) call.typeArguments = reader.readAll(typeArguments.children);
  return call;
}

/** The grammar reads `!find<T>()` as a call of `!find`. */
const withoutPrefix = (node: Syntax | undefined): Syntax | undefined =>
  node?.type === "unary_expression" ? withoutPrefix(node.field("argument")) : node;

function readElement(node: Syntax, reader: Reader): Expression {
  const tag = node.field("open_tag") ?? node;
  const name = tag.field("name");
  const attributes = tag.fields("attribute").map(({ children: [key, value] }): [string, Expression] => {
    return value ? [key?.text ?? "", reader.read(value)] : [key?.text ?? "", reader.read(key)];
  });
  reader.readAll(node === tag ? [] : node.children.filter(({ role }) => role === null));
  if (!name || (/^[a-z][^.]*$/.test(name.text) && name.text !== "form")) return unknown;
  const callee = name.text === "form" ? memberOf(unknown, "form") : reader.readPart(name);
  const call = Object.assign(reader.call(node, callee, []), { named: new Map(attributes) });
  for (const [key, value] of attributes) reader.expect(value, memberOf({ kind: "expected", call, index: 0 }, key));
  return call;
}

function readDecorators(nodes: Syntax[], reader: Reader): Call[] {
  return nodes.map((node) => {
    const value = reader.readPart(node.children[0]);
    return value.kind === "call" ? value : reader.call(node, value, []);
  });
}

function readClass(node: Syntax, reader: Reader): Definition {
  const definition = reader.define("class", node, node.field("name")?.text);
  if (definition.name && node.type !== "class") reader.bind(definition.name, definition);
  definition.decorators = readDecorators(node.all("decorator"), reader);
  reader.inside(definition, () => {
    readTypeParameters(node, reader);
    definition.bases = node.child("class_heritage")?.children.flatMap((clause) => {
      if (clause.type === "implements_clause") return reader.readAll(clause.children);
      const typeArguments = reader.readAll(clause.field("type_arguments")?.children);
      const base = reader.read(clause.field("value") ?? clause);
      if (/(^|\.)(Pure)?Component$/.test(spelling(base))) {
        for (const [index, type] of typeArguments.entries())
          reader.addMember(definition, index ? "state" : "props", type);
      }
      return typeArguments.length > 0 ? instanceOf(base, typeArguments) : base;
    });
    let decorators: Syntax[] = [];
    for (const member of node.field("body")?.children ?? []) {
      if (member.type === "decorator") decorators.push(member);
      else readMember(member, [...decorators, ...member.all("decorator")], definition, reader);
      if (member.type !== "decorator") decorators = [];
    }
  });
  return definition;
}

function readMember(node: Syntax, decorators: Syntax[], owner: Definition, reader: Reader): void {
  const key = node.field("name") ?? node.field("property");
  if (!key) return void reader.read(node);
  if (node.type === "method_signature") return void readOverload(node, reader);
  const name = keyOf(key);
  const member = node.type.endsWith("field_definition")
    ? reader.declare(name, readDeclared(node, reader), node)
    : readFunction(node, reader, name);
  if (isDefinition(member)) {
    member.start = decorators[0]?.start ?? member.start;
    if (decorators.length > 0) member.decorators = readDecorators(decorators, reader);
    if (/\bstatic\s/.test(node.before(key))) member.isStatic = true;
  }
  reader.addMember(owner, name, member);
}

/** What a variable or a field holds. A declared type counts for more than the first value. */
function readDeclared(node: Syntax, reader: Reader): Expression {
  const [type, value] = [reader.read(node.field("type")), reader.read(node.field("value"))];
  if (type.kind === "unknown") return value;
  reader.expect(value, type);
  return isDefinition(value) || value.kind === "text" ? value : either(type, value.kind === "call" ? value : unknown);
}

function readObject(node: Syntax, reader: Reader): Definition {
  const object = reader.define("object", node);
  for (const entry of node.children) {
    if (entry.type === "spread_element") {
      // A spread gives members, and is no type that the literal implements.
      reader.addMember(object, "...", reader.read(entry.children[0]));
      continue;
    }
    const key = entry.field("key") ?? entry.field("name") ?? entry;
    if (key.type === "computed_property_name") reader.read(key);
    const name = keyOf(key);
    const value =
      entry.type === "method_definition"
        ? readFunction(entry, reader, name, object)
        : readValue(entry.field("value") ?? entry, reader, object);
    reader.expect(value, memberOf({ kind: "bases", of: object }, name));
    reader.addMember(object, name, value.kind === "function" ? reader.declare(name, value, entry, true) : value);
  }
  return object;
}

export const javascriptRules: Rules = {
  ...typeRules,
  ...moduleRules,
  ...each(
    "identifier shorthand_property_identifier",
    (node, reader) => ownExports(node, reader) ?? reference(node, reader),
  ),
  ...each("statement_block for_statement switch_body", block),
  ...each("parenthesized_expression await_expression non_null_expression jsx_expression", firstChild),
  ...each("call_expression new_expression", readCall),
  ...each("jsx_element jsx_self_closing_element", readElement),
  ...each("class class_declaration abstract_class_declaration", readClass),
  ...each("string template_string", (node, reader) => reader.text(node.children, "template_substitution")),
  ...each("arrow_function function_expression generator_function", (node, reader) => readFunction(node, reader)),
  ...each("function_declaration generator_function_declaration", (node, reader) => {
    const name = node.field("name")?.text ?? "default";
    const definition = readFunction(node, reader, name);
    reader.bind(name, definition);
    return definition;
  }),
  ...each("assignment_expression augmented_assignment_expression", readAssignment),
  object: readObject,
  ternary_expression: choice,
  return_statement: returned,
  yield_expression: (node, reader) => reader.returns(listOf(...reader.readAll(node.children))),
  this: (_, reader) => bindingOf({ name: "this", scope: reader.scope }) ?? reader.self,
  super: (_, reader) => reader.bases,
  array: (node, reader) => listOf(...reader.readAll(node.children)),
  spread_element: (node, reader) => elementOf(reader.read(node.children[0])),
  member_expression: (node, reader) =>
    ownExports(node, reader) ?? reader.member(node.field("object"), node.field("property")),

  binary_expression(node, reader) {
    if (node.operator !== "instanceof") return binary(node, reader);
    const [checked, type = unknown] = reader.readAll(node.children);
    // Which branch a use is in is not followed, so the name may be of this class anywhere in its scope.
    if (checked?.kind === "name" && bindingOf(checked)?.kind !== "variable")
      reader.assign(checked.name, instanceOf(type));
    return unknown;
  },

  variable_declaration(node, reader) {
    const { scope } = reader;
    reader.readAll(node.children);
    let outermost = scope;
    while (outermost.parent?.within === scope.within) outermost = outermost.parent;
    // A `var` outlives its block.
    for (const name of outermost === scope ? [] : node.children.map((one) => one.field("name")?.text ?? "")) {
      reader.bind(name, scope.names?.get(name) ?? unknown, outermost);
      scope.names?.delete(name);
    }
  },

  subscript_expression(node, reader) {
    const [of, key] = [reader.read(node.field("object")), reader.read(node.field("index"))];
    const [name, index] = [literalOf(key), Number(node.field("index")?.text)];
    return name === undefined ? elementOf(of, Number.isInteger(index) ? index : undefined) : memberOf(of, name);
  },

  variable_declarator(node, reader) {
    const [pattern, value] = [node.field("name"), readDeclared(node, reader)];
    const isImport = (value.kind === "member" ? value.of : value).kind === "import";
    if (pattern?.type !== "identifier" || isImport) return bindPattern(pattern, value, reader);
    const isLocal = reader.within.kind === "function" || (reader.within === reader.file && !!reader.scope.parent);
    reader.bind(pattern.text, reader.declare(pattern.text, value, node, isLocal));
  },

  for_in_statement(node, reader) {
    reader.inside(undefined, () => {
      bindPattern(node.field("left"), elementOf(reader.read(node.field("right"))), reader);
      reader.read(node.field("body"));
    });
  },

  catch_clause(node, reader) {
    reader.inside(undefined, () => {
      bindPattern(node.field("parameter"), unknown, reader);
      reader.read(node.field("body"));
    });
  },
};
