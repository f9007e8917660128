import {
  bindingOf,
  type Call,
  type Definition,
  type Expression,
  either,
  elementOf,
  instanceOf,
  listOf,
  literalOf,
  memberOf,
  spelling,
  text,
  unknown,
  verbOf,
} from "../facts.ts";
import { filled, holding, readEntries, readIndexed } from "./idioms.ts";
import { isTypeAlias, readType } from "./python-types.ts";
import { binary, each, firstChild, ignored, type Reader, type Rules, reference, returned } from "./reader.ts";
import type { Syntax } from "./syntax.ts";

function readImport(node: Syntax, reader: Reader): void {
  const from = node.field("module_name")?.text;
  const source = from === undefined ? undefined : reader.import(from, node);
  if (source && node.child("wildcard_import")) reader.unit.wildcards.push(source);
  for (const entry of node.fields("name")) {
    const [name, alias] = [(entry.field("name") ?? entry).text, entry.field("alias")?.text];
    // What is taken from a package may be a module of it, which is then loaded.
    const module = reader.import(from === undefined ? name : from.replace(/(?<!\.)$/, ".") + name, node);
    const [first = name] = name.split(".");
    if (source) reader.bind(alias ?? name, memberOf(source, name, entry.start));
    else if (alias || first === name) reader.bind(alias ?? name, module);
    else if (!reader.scope.names?.has(first)) reader.bind(first, reader.import(first, node));
  }
}

function readDefinition(whole: Syntax, reader: Reader): void {
  const node = whole.field("definition") ?? whole;
  const name = node.field("name")?.text ?? "";
  const decorators = whole.all("decorator").map((decorator): Call => {
    const value = reader.readPart(decorator.children[0]);
    return value.kind === "call" ? value : reader.call(decorator, value, []);
  });
  if (decorators.some((call) => verbOf(call) === "overload")) return;
  const definition = reader.define(node.type === "class_definition" ? "class" : "function", whole, name);
  if (decorators.length > 0) definition.decorators = decorators;
  reader.bind(name, definition);
  if (definition.kind === "class") readClass(node, definition, reader);
  else readFunction(node, definition, reader);
}

function readClass(node: Syntax, definition: Definition, reader: Reader): void {
  definition.bases = node
    .field("superclasses")
    ?.children.filter(({ type }) => type !== "keyword_argument")
    .map((base) => reader.read(base.field("value") ?? base));
  reader.inside(definition, () => {
    definition.members = reader.scope.names = new Map();
    reader.read(node.field("body"));
  });
}

function readFunction(node: Syntax, definition: Definition, reader: Reader): Definition {
  const marks = definition.decorators?.map(verbOf) ?? [];
  const owner = reader.within.kind === "class" && definition.name ? reader.within : undefined;
  if (marks.some((mark) => /^(class|static)method$/.test(mark))) definition.isStatic = true;
  if (marks.some((mark) => /property$|^setter$/.test(mark))) definition.isGetter = true;
  if (marks.includes("abstractmethod")) definition.isAbstract = true;
  if (owner && definition.name === "__call__") reader.addMember(owner, "()", definition);
  // Defaults and annotations belong to the scope around.
  const result = readType(node.field("return_type"), reader);
  const parameters = (node.field("parameters")?.children ?? [])
    .filter(({ type }) => !type.endsWith("_separator"))
    .map((one) => ({
      name: /\w+/.exec(one.text)?.[0] ?? "",
      declared: one.field("type") && readType(one.field("type"), reader),
      fallback: one.field("value") && reader.read(one.field("value")),
    }));
  reader.inside(definition, () => {
    // A method does not see the names of its class.
    while (reader.scope.parent?.within.kind === "class") reader.scope.parent = reader.scope.parent.parent;
    const self = owner && !marks.includes("staticmethod") && parameters.shift();
    if (self) reader.bind(self.name, definition.isStatic ? owner : instanceOf(owner));
    for (const { name, declared, fallback } of parameters) reader.parameter(name, declared, fallback);
    reader.declareResult(result);
    const value = reader.read(node.field("body"));
    if (node.type === "lambda") reader.returns(value);
  });
  return definition;
}

function readCall(node: Syntax, reader: Reader): Expression {
  const [target, list] = [node.field("function"), node.field("arguments")];
  if (target?.text === "super") return reader.bases;
  const callee = reader.readPart(target);
  const given = list?.type === "argument_list" ? list.children : list ? [list] : [];
  const values = reader.readAll(given.filter(({ type }) => !/^(keyword_argument|dictionary_splat)$/.test(type)));
  reader.readAll(list?.all("dictionary_splat"));
  const named = list
    ?.all("keyword_argument")
    .map((one): [string, Expression] => [one.field("name")?.text ?? "", reader.read(one.field("value"))]);
  // A task queue calls the task itself.
  const isQueued = callee.kind === "member" && /^(delay|apply_async)$/.test(callee.name);
  const call = reader.call(node, isQueued ? either(callee, callee.of) : callee, values, list?.start);
  if (named?.length) call.named = new Map(named);
  return call;
}

/** `span` is that of the statement, if it may declare a variable. */
function assign(target: Syntax | undefined, value: Expression, reader: Reader, span?: Syntax): void {
  if (target?.type === "identifier") {
    if (reader.scope.names?.has(target.text)) reader.assign(target.text, value);
    else reader.bind(target.text, span ? reader.declare(target.text, value, span) : value);
  } else if (target?.type === "attribute") {
    const object = target.field("object");
    const holder = bindingOf({ name: object?.text ?? "", scope: reader.scope });
    const owner = holder?.kind === "instance" ? holder.of : holder;
    reader.read(target);
    if (owner?.kind === "class") reader.addMember(owner, target.field("attribute")?.text ?? "", value);
  } else if (target && /^(pattern_list|(tuple|list)(_pattern)?)$/.test(target.type)) {
    for (const [index, item] of target.children.entries()) assign(item, elementOf(value, index), reader, span && item);
  } else reader.read(target);
}

function readComprehension(node: Syntax, reader: Reader): Expression {
  return reader.inside(undefined, () => {
    reader.readAll(node.all("for_in_clause", "if_clause"));
    const body = node.field("body");
    return listOf(reader.readAll(body?.type === "pair" ? body.children : node.fields("body")).at(-1) ?? unknown);
  });
}

const readString = (node: Syntax, reader: Reader) =>
  reader.text(
    (node.type === "string" ? [node] : node.children).flatMap((one) => one.all("string_content", "interpolation")),
    "interpolation",
  );

export const pythonRules: Rules = {
  ...each("import_statement import_from_statement", readImport),
  ...each("decorated_definition function_definition class_definition", readDefinition),
  ...each("parenthesized_expression await", firstChild),
  ...each("list set tuple expression_list", (node, reader) => listOf(...reader.readAll(node.children))),
  ...each("list_comprehension set_comprehension dictionary_comprehension generator_expression", readComprehension),
  ...each("string concatenated_string", readString),
  ...each("future_import_statement dotted_name", ignored),
  identifier: reference,
  true: () => text("True"),
  false: () => text("False"),
  call: readCall,
  boolean_operator: binary,
  return_statement: returned,
  type: readType,
  lambda: (node, reader) => readFunction(node, reader.define("function", node), reader),
  dictionary: readEntries,
  attribute(node, reader) {
    const value = reader.member(node.field("object"), node.field("attribute"));
    // To query a model is to use its fields.
    const isManager = value.kind === "member" && /^(objects|query)$/.test(value.name);
    if (isManager && (value.of.kind === "name" || value.of.kind === "member"))
      reader.unit.references.splice(-1, 0, value.of);
    return value;
  },
  yield: (node, reader) => reader.returns(listOf(...reader.readAll(node.children))),
  list_splat: (node, reader) => elementOf(reader.read(node.children[0])),
  named_expression: (node, reader) => {
    const value = reader.read(node.field("value"));
    assign(node.field("name"), value, reader);
    return value;
  },

  subscript: (node, reader) =>
    isTypeAlias(node) ? readType(node, reader) : readIndexed(node.field("value"), node.field("subscript"), reader),

  conditional_expression(node, reader) {
    const [consequence, , alternative] = reader.readAll(node.children);
    return either(consequence, alternative);
  },

  binary_operator(node, reader) {
    if (!/^[%+]$/.test(node.operator)) return binary(node, reader) ?? unknown;
    const [left = unknown, right = unknown] = reader.readAll(node.children);
    if (node.operator === "%") return filled(literalOf(left), right.kind === "list" ? right.items : [right]);
    const isList = left.kind === "list" || right.kind === "list";
    return isList ? either(left, right) : text(...(left.kind === "text" ? left.parts : [left]), right);
  },

  assignment(node, reader) {
    const value = holding(readType(node.field("type"), reader), reader.read(node.field("right")));
    assign(node.field("left"), value, reader, node);
    return value;
  },

  augmented_assignment(node, reader) {
    const [left, value] = reader.readAll(node.children);
    if (value && value.kind !== "text" && left?.kind === "name") reader.assign(spelling(left), value);
  },

  ...each("global_statement nonlocal_statement", (node, reader) => {
    for (const { text: name } of node.children) {
      const outer = bindingOf({ name, scope: reader.scope });
      if (outer) reader.bind(name, outer);
    }
  }),

  ...each("for_statement for_in_clause", (node, reader) => {
    assign(node.field("left"), elementOf(reader.read(node.field("right"))), reader);
    reader.readAll([...node.fields("body"), ...node.fields("alternative")]);
  }),

  as_pattern(node, reader) {
    const value = reader.read(node.children[0]);
    // After `with` it is mostly the value itself or what a generator yields, and after `except` an instance.
    const held = value.kind === "call" ? either(value, elementOf(value)) : instanceOf(value);
    assign(node.field("alias")?.children[0], held, reader);
  },
};
