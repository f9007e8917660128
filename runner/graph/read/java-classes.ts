import {
  type Call,
  type Definition,
  type Expression,
  instanceOf,
  listOf,
  literalOf,
  memberOf,
  text,
  unknown,
  verbOf,
} from "../facts.ts";
import { holding, impliedMethod } from "./idioms.ts";
import { readQualified, readTypeParameters } from "./java-types.ts";
import { each, type Reader, type Rules } from "./reader.ts";
import type { Syntax } from "./syntax.ts";

const isStatic = (node: Syntax) => /\bstatic\b/.test(node.child("modifiers")?.text.replace(/\(.*\)/s, "") ?? "");

function readAnnotations(node: Syntax, reader: Reader): Call[] | undefined {
  const annotations = node.child("modifiers")?.all("annotation", "marker_annotation") ?? [];
  if (annotations.length === 0) return undefined;
  return annotations.map((annotation) => {
    const elements = annotation.field("arguments")?.children ?? [];
    const named = elements.map((one): [string, Expression] => [
      one.field("key")?.text ?? "value",
      reader.read(one.type === "element_value_pair" ? one.field("value") : one),
    ]);
    const callee = readQualified(annotation.field("name") ?? annotation, reader);
    return Object.assign(reader.call(annotation, callee, []), { named: new Map(named) });
  });
}

function readClass(node: Syntax, reader: Reader): void {
  const name = node.field("name")?.text ?? "";
  const definition = reader.define(/^(interface|annotation)/.test(node.type) ? "type" : "class", node, name);
  const outer = reader.within;
  if (outer.kind === "class" || outer.kind === "type") reader.addMember(outer, name, definition);
  else reader.bind(name, definition);
  reader.inside(definition, () => {
    definition.decorators = readAnnotations(node, reader);
    readTypeParameters(node, reader);
    // The bases see its type parameters, and not its members.
    definition.bases = reader.inside(outer, () =>
      node
        .all("superclass", "super_interfaces", "extends_interfaces")
        .flatMap((clause) => reader.readAll((clause.child("type_list") ?? clause).children)),
    );
    for (const component of node.field("parameters")?.children ?? []) {
      const [key, value] = [component.field("name")?.text ?? "", reader.read(component.field("type"))];
      reader.addMember(definition, key, Object.assign(reader.define("variable", component, key), { value }));
      reader.addMember(definition, key, impliedMethod(component, value, reader));
    }
    readBody(node.field("body"), reader);
  });
}

function readBody(body: Syntax | undefined, reader: Reader): void {
  reader.bind("this", instanceOf(reader.within));
  reader.readAll(body?.children);
}

export function readAnonymousClass(body: Syntax, base: Expression, reader: Reader): Expression {
  const definition = Object.assign(reader.define("class", body), { bases: [base] });
  reader.inside(definition, () => readBody(body, reader));
  return instanceOf(definition);
}

/** A method, a constructor or a lambda. */
function readFunction(node: Syntax, reader: Reader): Definition {
  const name = node.type.endsWith("constructor_declaration") ? "constructor" : node.field("name")?.text;
  const definition = reader.define("function", node, name);
  const [list, body] = [node.field("parameters"), node.field("body")];
  if (name) reader.addMember(reader.within, name, definition);
  if (!body) definition.isAbstract = true;
  if (isStatic(node)) definition.isStatic = true;
  definition.decorators = readAnnotations(node, reader);
  reader.inside(definition, () => {
    readTypeParameters(node, reader);
    for (const parameter of list?.type === "identifier" ? [list] : (list?.children ?? [])) {
      readParameter(parameter, reader);
    }
    const result = node.field("type");
    // A string's value may be an address.
    if (result?.text === "String") definition.value = reader.read(result);
    else reader.declareResult(reader.read(result));
    const value = reader.read(body);
    if (!name) reader.returns(value);
  });
  return definition;
}

function readParameter(node: Syntax, reader: Reader): void {
  if (node.type === "identifier") return void reader.parameter(node.text);
  const type = node.field("type") ?? node.children.find(({ type }) => type !== "modifiers");
  const name = (node.child("variable_declarator") ?? node).field("name")?.text ?? "";
  const isRest = node.type === "spread_parameter";
  const parameter = reader.parameter(name, isRest ? listOf(reader.read(type)) : reader.read(type));
  parameter.written = `${type?.text.replace(/<.*>/s, "").replace(/.*\./, "")}${isRest ? "..." : ""}`;
}

/** Spring fills `${prices.url}` in from the variable PRICES_URL, or else from what follows a colon. */
function settingIn(pattern: string, node: Syntax, reader: Reader): Expression {
  const [, key = "", fallback, rest = ""] = /^\$\{([\w.-]+)(?::([^}]*))?\}(.*)/.exec(pattern) ?? [];
  const variable = memberOf(reader.name(node, "environment"), key.toUpperCase().replace(/\W/g, "_"));
  return text(fallback || variable, rest);
}

function readField(node: Syntax, reader: Reader): void {
  const owner = reader.within;
  const [type, annotations = []] = [reader.read(node.field("type")), readAnnotations(node, reader)];
  const hasGetters = [...(owner.decorators ?? []), ...annotations].some((one) => /^(Data|Getter)$/.test(verbOf(one)));
  for (const declarator of node.fields("declarator")) {
    const name = declarator.field("name")?.text ?? "";
    const field = reader.define("variable", node, name);
    field.value = holding(type, reader.read(declarator.field("value")));
    const setting = annotations.find((one) => verbOf(one) === "Value")?.named?.get("value");
    if (setting) field.value = settingIn(literalOf(setting) ?? "", node, reader);
    if (isStatic(node)) field.isStatic = true;
    reader.addMember(owner, name, field);
    // Lombok writes these.
    const getter = `get${name.charAt(0).toUpperCase()}${name.slice(1)}`;
    if (hasGetters) reader.addMember(owner, getter, impliedMethod(node, type, reader));
  }
}

function readEnumConstant(node: Syntax, reader: Reader): void {
  const [owner, name, body] = [reader.within, node.field("name")?.text ?? "", node.field("body")];
  const constant = Object.assign(reader.define("variable", node, name), { isStatic: true });
  constant.value = instanceOf(owner);
  reader.addMember(owner, name, constant);
  reader.call(node, owner, reader.readAll(node.field("arguments")?.children));
  if (body) readAnonymousClass(body, constant.value ?? unknown, reader);
}

export const classRules: Rules = {
  ...each("class_declaration interface_declaration enum_declaration record_declaration", readClass),
  ...each("method_declaration constructor_declaration compact_constructor_declaration lambda_expression", readFunction),
  ...each("field_declaration constant_declaration", readField),
  annotation_type_declaration: readClass,
  enum_constant: readEnumConstant,
};
