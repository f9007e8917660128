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
  unknown,
} from "../facts.ts";
import { bindPattern, readFunction, readTypeParameters } from "./javascript-functions.ts";
import { exportAssignment, moduleRules } from "./javascript-modules.ts";
import { binary, block, choice, each, firstChild, type Reader, type Rules, reference, returned } from "./reader.ts";
import type { Syntax } from "./syntax.ts";
import { keyOf, typeRules } from "./typescript.ts";

function readCall(node: Syntax, reader: Reader): Expression {
  const [target, list] = [node.field("function") ?? node.field("constructor"), node.field("arguments")];
  const callee = reader.readPart(target);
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

function readElement(node: Syntax, reader: Reader): Expression {
  const tag = node.field("open_tag") ?? node;
  const name = tag.field("name");
  const attributes = tag.fields("attribute").map(({ children: [key, value] }): [string, Expression] => {
    return value ? [key?.text ?? "", reader.read(value)] : [key?.text ?? "", reader.read(key)];
  });
  reader.readAll(node === tag ? [] : node.children.filter(({ role }) => role === null));
  if (!name || (/^[a-z][^.]*$/.test(name.text) && name.text !== "form")) return unknown;
  const callee = name.text === "form" ? memberOf(unknown, "form") : reader.readPart(name);
  return Object.assign(reader.call(node, callee, []), { named: new Map(attributes) });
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
  // An overload's signature.
  if (node.type === "method_signature") return;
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
        : reader.read(entry.field("value") ?? entry);
    reader.expect(value, memberOf({ kind: "bases", of: object }, name));
    reader.addMember(object, name, value.kind === "function" ? reader.declare(name, value, entry, true) : value);
  }
  return object;
}

function readAssignment(node: Syntax, reader: Reader): Expression {
  const [left, right] = [node.field("left"), node.field("right")];
  if (!left || exportAssignment(node, reader)) return unknown;
  const value = reader.read(right);
  if (left.type === "identifier") reader.assign(left.text, value);
  else if (left.type !== "member_expression") reader.read(left);
  else {
    const [object, name] = [left.field("object"), left.field("property")?.text ?? ""];
    const holder = object?.text.replace(/\.prototype$/, "") ?? "";
    const owner = holder === "this" ? reader.class : bindingOf({ name: holder, scope: reader.scope });
    if (owner && isDefinition(owner)) {
      const isDeclared = owner.members?.get(name)?.kind === "variable";
      const member = value.kind === "function" && !isDeclared ? reader.declare(name, value, node, true) : value;
      if (isDefinition(member) && member.name === name && holder !== "this") member.receiver = holder;
      reader.addMember(owner, name, member);
    } else if (holder === "window" || holder === "globalThis") {
      reader.addMember(reader.file, name, reader.declare(name, value, node, true));
    } else reader.read(object);
  }
  return value;
}

export const javascriptRules: Rules = {
  ...typeRules,
  ...moduleRules,
  ...each("identifier shorthand_property_identifier", reference),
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
  binary_expression: binary,
  ternary_expression: choice,
  return_statement: returned,
  yield_expression: (node, reader) => reader.returns(listOf(...reader.readAll(node.children))),
  this: (_, reader) => bindingOf({ name: "this", scope: reader.scope }) ?? reader.self,
  super: (_, reader) => reader.bases,
  array: (node, reader) => listOf(...reader.readAll(node.children)),
  spread_element: (node, reader) => elementOf(reader.read(node.children[0])),
  member_expression: (node, reader) => reader.member(node.field("object"), node.field("property")),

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
