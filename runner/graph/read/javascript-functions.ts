import { type Definition, type Expression, either, elementOf, isDefinition, memberOf, unknown } from "../facts.ts";
import type { Reader } from "./reader.ts";
import type { Syntax } from "./syntax.ts";

/** A function, a method or a signature. `self` is what `this` means in it, outside of a class. */
export function readFunction(node: Syntax, reader: Reader, name?: string, self?: Expression): Definition {
  const definition = reader.define("function", node, name);
  const [ownName, body] = [node.field("name"), node.field("body")];
  if (!body) definition.isAbstract = true;
  else if (ownName) definition.overloads = takeOverloads(node, reader);
  if (/\bget\s+$/.test(node.before(ownName))) definition.isGetter = true;
  if (/\bset\s+$/.test(node.before(ownName))) definition.isSetter = true;
  reader.inside(definition, () => {
    if (self) reader.bind("this", self);
    if (ownName && node.type === "function_expression") reader.bind(ownName.text, definition);
    readTypeParameters(node, reader);
    for (const parameter of node.field("parameters")?.children ?? node.fields("parameter")) {
      readParameter(parameter, reader);
    }
    reader.declareResult(reader.read(node.field("return_type") ?? node.field("type")));
    if (body?.type === "statement_block") reader.readAll(body.children);
    else if (body) reader.returns(reader.read(body));
  });
  return definition;
}

const overloadsKey = (node: Syntax) => `overloads of ${node.field("name")?.text}`;

/** It waits in the scope for the function with the body, which follows it. */
export function readOverload(node: Syntax, reader: Reader): void {
  reader.bind(overloadsKey(node), readFunction(node, reader));
}

function takeOverloads(node: Syntax, { scope }: Reader): Definition[] | undefined {
  const waiting = scope.names?.get(overloadsKey(node));
  if (!waiting) return undefined;
  scope.names?.delete(overloadsKey(node));
  return (waiting.kind === "either" ? waiting.options : [waiting]).filter(isDefinition);
}

/** Any expression. `self` is what `this` means, if it is a function that has one of its own. */
export const readValue = (node: Syntax | undefined, reader: Reader, self: Expression | undefined): Expression =>
  node?.type === "function_expression" ? readFunction(node, reader, undefined, self) : reader.read(node);

export function readTypeParameters(node: Syntax, reader: Reader): void {
  for (const [index, parameter] of node.field("type_parameters")?.children.entries() ?? []) {
    const bound = reader.read((parameter.field("constraint") ?? parameter.field("value"))?.children[0]);
    reader.bind(parameter.field("name")?.text ?? "", { kind: "generic", of: reader.within, index, bound });
  }
}

function readParameter(node: Syntax, reader: Reader): void {
  const pattern = node.field("pattern") ?? node.field("left") ?? node;
  const [type, fallback] = [node.field("type"), node.field("value") ?? node.field("right")];
  const declared = type && reader.read(type);
  if (pattern.type === "this") {
    reader.bind("this", declared ?? unknown);
    return;
  }
  reader.readAll(node.all("decorator"));
  const name = pattern.type === "identifier" ? pattern.text : "";
  const parameter = reader.parameter(name, declared, fallback && reader.read(fallback));
  if (pattern.type === "rest_pattern") parameter.isRest = true;
  if (!name) bindPattern(pattern, parameter, reader);
  if (/\b(private|protected|public|readonly)\s/.test(node.before(pattern))) {
    reader.addMember(reader.class, name, parameter);
  }
}

/** Binds each name of a destructuring pattern to its part of `value`. */
export function bindPattern(node: Syntax | undefined, value: Expression, reader: Reader): void {
  if (node?.type === "identifier" || node?.type === "shorthand_property_identifier_pattern") {
    reader.bind(node.text, value);
  } else if (node?.type === "rest_pattern") {
    bindPattern(node.children[0], value, reader);
  } else if (node?.type.endsWith("assignment_pattern")) {
    bindPattern(node.field("left"), either(value, reader.read(node.field("right"))), reader);
  } else if (node?.type === "array_pattern") {
    let [index, from] = [0, node.start];
    for (const item of node.children) {
      // Places may be left empty.
      index += node.text.slice(from - node.start, item.start - node.start).split(",").length - 1;
      from = item.end;
      bindPattern(item, item.type === "rest_pattern" ? value : elementOf(value, index), reader);
    }
  } else if (node?.type === "object_pattern") {
    for (const entry of node.children) {
      const key = entry.field("key") ?? entry.field("left") ?? entry;
      const part = entry.type === "rest_pattern" ? value : memberOf(value, key.text, key.start);
      bindPattern(entry.field("value") ?? entry, part, reader);
    }
  }
}
