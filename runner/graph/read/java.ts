import {
  bindingOf,
  type Expression,
  either,
  elementOf,
  instanceOf,
  listOf,
  type Member,
  memberOf,
  type Name,
  unknown,
} from "../facts.ts";
import { bindImport, holding } from "./idioms.ts";
import { classRules, readAnonymousClass } from "./java-classes.ts";
import { readQualified, typeRules } from "./java-types.ts";
import { binary, block, choice, each, firstChild, ignored, type Reader, type Rules, returned } from "./reader.ts";
import type { Syntax } from "./syntax.ts";

function readImport(node: Syntax, reader: Reader): void {
  const value = readQualified(node.children[0] ?? node, reader);
  if (node.child("asterisk")) reader.unit.wildcards.push(value);
  else if (value.kind !== "member") return;
  else if (!/^import\s+static\b/.test(node.text)) bindImport(value.name, value, reader);
  // A class's own and inherited members come before what is imported statically.
  else
    reader.unit.wildcards.push(
      Object.assign(reader.define("object", node), { members: new Map([[value.name, value]]) }),
    );
}

/** Methods and variables have names of their own: `size` and `size()` are two things. */
const asMethod = <T extends Name | Member>(named: T): T => Object.assign(named, { isMethod: true });
const asVariable = <T extends Name | Member>(named: T): T => Object.assign(named, { isMethod: false });

function readInvocation(node: Syntax, reader: Reader): Expression {
  const [object, name = node, list] = [node.field("object"), node.field("name"), node.field("arguments")];
  const callee = object
    ? memberOf(reader.readPart(object), name.text, name.start)
    : { ...reader.name(name), scope: { within: reader.within } };
  return reader.call(node, asMethod(callee), reader.readAll(list?.children), list?.start);
}

function readCreation(node: Syntax, reader: Reader): Expression {
  const [written, list, body] = [node.field("type"), node.field("arguments"), node.child("class_body")];
  const [read, values] = [reader.read(written), reader.readAll(list?.children)];
  const [type = unknown, held] = read.kind === "either" ? read.options : [read];
  if (type.kind !== "instance") return unknown;
  const call = Object.assign(reader.call(node, type.of, values, list?.start), { typeArguments: type.typeArguments });
  return body ? readAnonymousClass(body, type, reader) : either(call, held);
}

function readLocal(node: Syntax, reader: Reader): void {
  const type = reader.read(node.field("type") ?? node.child("catch_type"));
  for (const one of node.field("declarator") ? node.fields("declarator") : [node]) {
    const value = reader.read(one.field("value"));
    // The declared type says which method a call means, and dispatch leads on from there.
    const isMade = node.field("type")?.text.match(/^String$|Client|Template|Request|UR[IL]|Builder/);
    const held = isMade ? holding(type, value) : type.kind === "unknown" ? value : type;
    reader.bind(one.field("name")?.text ?? "", held);
  }
}

function readAssignment(node: Syntax, reader: Reader): Expression {
  const [target, value = unknown] = reader.readAll(node.children);
  if (node.operator !== "=" || (target?.kind !== "name" && target?.kind !== "member")) return value;
  const local = target.kind === "name" && bindingOf(target);
  const isOwn = target.kind === "name" || node.field("left")?.field("object")?.type === "this";
  const field = isOwn && !local && reader.class?.members?.get(target.name);
  if (local && local.kind === "text") reader.assign(target.name, value);
  if (field && field.kind === "variable") field.value = holding(field.value ?? unknown, value);
  return value;
}

const self = (reader: Reader) => bindingOf({ name: "this", scope: reader.scope }) ?? unknown;

export const javaRules: Rules = {
  ...typeRules,
  ...classRules,
  ...each("block constructor_body for_statement try_with_resources_statement catch_clause switch_rule", block),
  ...each("local_variable_declaration resource catch_formal_parameter", readLocal),
  ...each("array_initializer element_value_array_initializer", (node, reader) =>
    listOf(...reader.readAll(node.children)),
  ),
  ...each("modifiers module_declaration annotation_type_element_declaration break_statement", ignored),
  import_declaration: readImport,
  method_invocation: readInvocation,
  object_creation_expression: readCreation,
  assignment_expression: readAssignment,
  parenthesized_expression: firstChild,
  cast_expression: firstChild,
  binary_expression(node, reader) {
    const value = binary(node, reader) ?? unknown;
    // Numbers are added with the same sign.
    return node.operator === "+" && /^\d+$/.test(node.children[1]?.text ?? "") ? unknown : value;
  },
  ternary_expression: choice,
  return_statement: returned,
  ...each("decimal_integer_literal hex_integer_literal", (node, reader) => instanceOf(reader.name(node, "int"))),
  ...each("true false", (node, reader) => instanceOf(reader.name(node, "boolean"))),
  character_literal: (node, reader) => instanceOf(reader.name(node, "char")),
  this: (_, reader) => self(reader),
  super: (_, reader) => reader.bases,
  identifier: (node, reader) => reader.refer(asVariable(reader.name(node))),
  string_literal: (node, reader) => reader.text(node.children),
  array_access: (node, reader) => elementOf(reader.readAll(node.children)[0] ?? unknown),

  package_declaration(node, reader) {
    reader.unit.packageName = node.children.at(-1)?.text;
  },

  field_access(node, reader) {
    const [object, field] = [node.field("object"), node.field("field")];
    if (field?.type === "this") return instanceOf(reader.readPart(object));
    if (/^(com|org|net|io|java)(\.[a-z]\w*)+\.[A-Z]\w*$/.test(node.text)) return readQualified(node, reader);
    return reader.refer(asVariable(memberOf(reader.readPart(object), field?.text ?? "", field?.start)));
  },

  class_literal(node, reader) {
    const type = reader.read(node.children[0]);
    return type.kind === "instance" && type.of.kind === "name" ? reader.refer(type.of) : unknown;
  },

  method_reference({ children: [object, name], start }, reader) {
    const member = memberOf(reader.readPart(object), name?.text ?? "constructor", name?.start ?? start);
    return reader.refer(asMethod(member));
  },

  explicit_constructor_invocation(node, reader) {
    const callee = memberOf(reader.read(node.field("constructor")), "constructor");
    reader.call(node, callee, reader.readAll(node.field("arguments")?.children));
  },

  enhanced_for_statement(node, reader) {
    const [type, item] = [reader.read(node.field("type")), elementOf(reader.read(node.field("value")))];
    reader.inside(undefined, () => {
      reader.bind(node.field("name")?.text ?? "", type.kind === "unknown" ? item : type);
      reader.read(node.field("body"));
    });
  },

  instanceof_expression(node, reader) {
    reader.readAll([...node.fields("left"), ...node.fields("pattern")]);
    for (const name of node.fields("name")) reader.bind(name.text, reader.read(node.field("right")));
  },

  ...each("type_pattern record_pattern_component", ({ children: [type, name] }, reader) => {
    if (name) reader.bind(name.text, reader.read(type));
  }),
};
