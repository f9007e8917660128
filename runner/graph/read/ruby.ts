import {
  bindingOf,
  type Definition,
  type Expression,
  either,
  elementOf,
  enclosing,
  listOf,
  literalOf,
  memberOf,
  text,
  unknown,
} from "../facts.ts";
import { readEntries, readIndexed } from "./idioms.ts";
import { binary, choice, each, firstChild, ignored, type Reader, type Rule, type Rules } from "./reader.ts";
import { readMacro } from "./ruby-macros.ts";
import type { Syntax } from "./syntax.ts";

/** Bound in the scope of `class << self`, and of a concern's `class_methods`. No variable can have this name. */
const singleton = "<< self";

const pathOf = (constant: Syntax | undefined) => constant?.text.replaceAll("::", ".") ?? "";
const last: Rule = (node, reader) => reader.readAll(node.children).at(-1);

/** A method and a class see no local variable from around them. */
function apart(definition: Definition, reader: Reader, read: () => void): void {
  reader.inside(definition, () => {
    reader.scope.parent = undefined;
    read();
  });
}

function methodAround(reader: Reader): Definition | undefined {
  let current: Definition | undefined = reader.within;
  while (current?.kind === "function" && !current.name) current = current.parent;
  return current?.kind === "function" ? current : undefined;
}

function self(reader: Reader): Expression {
  const isOfClass = reader.within.kind === "class" || methodAround(reader)?.isStatic;
  return isOfClass ? (reader.class ?? unknown) : reader.self;
}

function readClass(node: Syntax, reader: Reader): void {
  const definition = reader.define("class", node, pathOf(node.field("name")));
  definition.bases = reader.readAll(node.field("superclass")?.children);
  apart(definition, reader, () => reader.read(node.field("body")));
}

function readMethod(node: Syntax, reader: Reader): void {
  const name = node.field("name")?.text ?? "";
  const definition = reader.define("function", node, name);
  if (node.field("object") || bindingOf({ name: singleton, scope: reader.scope })) definition.isStatic = true;
  reader.addMember(enclosing(reader.within, "class", "file"), name, definition);
  apart(definition, reader, () => readFunction(node, reader));
}

function readFunction(node: Syntax, reader: Reader): void {
  for (const one of node.field("parameters")?.children ?? []) {
    const [isPattern, fallback] = [one.type === "destructured_parameter", one.field("value")];
    const name = isPattern ? "" : (one.field("name") ?? one).text;
    const parameter = reader.parameter(name, undefined, fallback && reader.read(fallback));
    if (isPattern) assign(one, parameter, one, reader);
  }
  reader.returns(reader.read(node.field("body")));
}

function readBlock(node: Syntax, reader: Reader, isOfClass = false): Definition {
  const definition = reader.define("function", node);
  reader.inside(definition, () => {
    if (isOfClass) reader.bind(singleton, text());
    readFunction(node, reader);
  });
  return definition;
}

function calleeOf(node: Syntax, values: Expression[], reader: Reader): Expression {
  const [receiver, method = node] = [node.field("receiver"), node.field("method")];
  if (method.type === "super") return memberOf(reader.bases, methodAround(reader)?.name ?? "", method.start);
  const sent = /^(send|public_send|try)$/.test(method.text) && literalOf(values[0]);
  const name = sent || (method === node && receiver ? "call" : method.text);
  // A local variable does not hide a method that is called with arguments.
  if (!receiver) return { ...reader.name(method, name), scope: { within: reader.within } };
  // To write a record runs the callbacks of its class.
  const object = /^(create|find_or_create|update|destroy)/.test(name)
    ? reader.read(receiver)
    : reader.readPart(receiver);
  const isQueued = /^perform_(later|now|async|in|at)$/.test(name);
  return memberOf(object, isQueued ? "perform" : name, method.start);
}

function readCall(node: Syntax, reader: Reader): Expression {
  const [list, block, verb] = [node.field("arguments"), node.field("block"), node.field("method")?.text];
  if (verb === "class" && node.field("receiver")?.type === "self") return reader.class ?? unknown;
  const values = reader.readAll(list?.children.filter(({ type }) => type !== "pair"));
  if (verb === "require" || verb === "require_relative") {
    const path = literalOf(values[0]);
    if (path && !node.field("receiver")) return reader.import(verb === "require" ? path : `./${path}`, node);
  }
  const callee = calleeOf(node, values, reader);
  const named = list?.all("pair").map((pair): [string, Expression] => {
    const key = pair.field("key");
    const value = pair.field("value") ? reader.read(pair.field("value")) : key && readIdentifier(key, reader);
    return [literalOf(reader.read(key)) ?? "", value ?? unknown];
  });
  const given = block && readBlock(block, reader, verb === "class_methods");
  if (given && (verb === "lambda" || verb === "proc")) return given;
  const call = reader.call(
    node,
    callee,
    given ? [...values, given] : values,
    (list ?? block ?? node.field("method"))?.start,
  );
  if (named?.length) call.named = new Map(named);
  if (reader.class && !node.field("receiver") && !methodAround(reader)) readMacro(call, node, reader.class, reader);
  return call;
}

/** A bare word is a local variable if one is assigned above, and else a call. */
function readIdentifier(node: Syntax, reader: Reader): Expression {
  const name = reader.name(node);
  return bindingOf(name) ? reader.refer(name) : reader.call(node, { ...name, scope: { within: reader.within } }, []);
}

function assign(target: Syntax | undefined, value: Expression, statement: Syntax, reader: Reader): void {
  if (!target) return;
  const { type, text: name } = target;
  if (type === "identifier") {
    if (!reader.assign(name, value)) reader.bind(name, value);
  } else if (type === "constant") {
    const constant = reader.declare(name, value, statement, false);
    reader.addMember(enclosing(reader.within, "class", "file"), name, constant);
  } else if (type === "instance_variable" || type === "class_variable") {
    reader.addMember(reader.class ?? reader.file, name, value);
  } else if (type === "call") {
    const method = target.field("method");
    reader.call(statement, memberOf(reader.readPart(target.field("receiver")), `${method?.text}=`, method?.start), [
      value,
    ]);
  } else if (/^(left_assignment_list|destructured_\w+)$/.test(type)) {
    for (const [index, item] of target.children.entries()) assign(item, elementOf(value, index), item, reader);
  } else reader.read(target);
}

export const rubyRules: Rules = {
  ...each("class module", readClass),
  ...each("method singleton_method", readMethod),
  ...each("then else block_body parenthesized_statements", last),
  ...each("if unless elsif conditional", choice),
  ...each("if_modifier unless_modifier", firstChild),
  ...each("constant scope_resolution", (node, reader) =>
    /^[\w:]+$/.test(node.text) ? reader.refer(reader.name(node, pathOf(node))) : void reader.readAll(node.children),
  ),
  ...each("string bare_string bare_symbol delimited_symbol", (node, reader) =>
    reader.text(node.children, "interpolation"),
  ),
  ...each("simple_symbol hash_key_symbol", (node) => text(node.text.replace(/^:/, ""))),
  ...each("array string_array symbol_array right_assignment_list", (node, reader) =>
    listOf(...reader.readAll(node.children)),
  ),
  ...each("instance_variable class_variable", (node, reader) =>
    reader.class ? memberOf(reader.self, node.text) : reader.name(node),
  ),
  ...each("assignment operator_assignment", (node, reader) => {
    const value = reader.read(node.field("right"));
    assign(node.field("left"), /^(\|\|)?=$/.test(node.operator) ? value : unknown, node, reader);
    return value;
  }),
  ...each("body_statement begin", (node, reader) => {
    const values = reader.readAll(node.children);
    return values[node.children.findLastIndex(({ type }) => !/^(rescue|ensure)$/.test(type))];
  }),
  // Its local variables are no part of what other files see.
  program: (node, reader) => apart(reader.file, reader, () => reader.readAll(node.children)),
  call: readCall,
  super: readCall,
  identifier: readIdentifier,
  binary,
  hash: readEntries,
  undef: ignored,
  when: last,
  self: (_, reader) => self(reader),
  case: (node, reader) => either(...reader.readAll(node.children).slice(node.field("value") ? 1 : 0)),
  return: (node, reader) => reader.returns(reader.read(node.children[0]?.children[0])),
  element_reference: (node, reader) => readIndexed(node.field("object"), node.children[1], reader),
  exception_variable: (node, reader) => assign(node.children[0], unknown, node, reader),

  singleton_class(node, reader) {
    reader.inside(undefined, () => {
      reader.bind(singleton, text());
      reader.read(node.field("body"));
    });
  },

  lambda(node, reader) {
    const definition = reader.define("function", node);
    reader.inside(definition, () => readFunction(node, reader));
    return definition;
  },
  ...each("block do_block", (node, reader) => reader.read(node.field("body"))),

  // `&:total` is a block that calls `total` on what it is given.
  block_argument(node, reader) {
    const [symbol] = node.all("simple_symbol");
    if (!symbol) return reader.read(node.children[0]);
    const definition = reader.define("function", node);
    reader.inside(definition, () => {
      reader.returns(reader.call(node, memberOf(reader.parameter(""), symbol.text.slice(1), node.start), []));
    });
    return definition;
  },

  for(node, reader) {
    assign(node.field("pattern"), elementOf(reader.read(node.field("value")?.children[0])), node, reader);
    reader.read(node.field("body"));
  },

  alias({ children: [name, original] }, reader) {
    const word = (one: Syntax | undefined) => one?.text.replace(/^:/, "") ?? "";
    reader.addMember(reader.class, word(name), memberOf(reader.self, word(original)));
  },
};
