import {
  type Definition,
  type Expression,
  either,
  elementOf,
  instanceOf,
  isDefinition,
  listOf,
  literalOf,
  memberOf,
  resultOf,
  unknown,
} from "../facts.ts";
import { readFunction, readOverload, readTypeParameters } from "./javascript-functions.ts";
import { globalDeclarations } from "./javascript-modules.ts";
import { each, firstChild, ignored, type Reader, type Rules } from "./reader.ts";
import type { Syntax } from "./syntax.ts";

// A type is read as a value that has it.

const wrappers =
  /^(Promise|PromiseLike|Awaited|(Deep)?(Readonly|Partial|Required)|NonNullable|NoInfer|Pick|Omit|Extract|Exclude|PropsWithChildren|Mocked|Simplify)$/;
const lists = /^(Readonly|Weak)?(Array|Set)$|^(Async)?(Iterable|Iterator|IterableIterator|Generator)$|^ArrayLike$/;
const holders = /^(Mutable)?RefObject$|^(Shallow|Computed)?Ref$/;
const components = /^(FC|FunctionComponent|ComponentType)$/;
const maps = /^(Readonly|Weak)?Map$/;

export const keyOf = (key: Syntax): string => key.text.replace(/^["']|["']$/g, "");

function readGeneric(node: Syntax, reader: Reader): Expression {
  const name = node.field("name");
  const typeArguments = reader.readAll(node.field("type_arguments")?.children);
  const [first = unknown, second = unknown] = typeArguments;
  const word = name?.text.replace(/^(React|jest)\./, "") ?? "";
  if (holders.test(word) || name?.text === "React.Context") return listOf(first);
  if (components.test(word)) {
    const component = Object.assign(reader.define("function", node), { isAbstract: true });
    reader.inside(component, () => reader.parameter("", first));
    return component;
  }
  if (wrappers.test(word)) return first;
  if (lists.test(word)) return listOf(first);
  if (maps.test(word)) return { ...listOf(second), isMap: true };
  if (word === "Record") return Object.assign(reader.define("type", node), { members: new Map([["[]", second]]) });
  if (word === "ReturnType") return resultOf(first);
  if (word === "InstanceType") return instanceOf(first);
  const type = reader.read(name);
  return type.kind === "instance" ? instanceOf(type.of, typeArguments) : type;
}

function readSignatures(body: Syntax | undefined, type: Definition, reader: Reader): void {
  for (const node of body?.children ?? []) {
    const key = node.field("name");
    if (node.type === "index_signature") readIndex(node, type, reader);
    else if (node.type === "call_signature" || node.type === "construct_signature")
      reader.addMember(type, "()", readFunction(node, reader));
    else if (key && node.type === "method_signature") {
      reader.addMember(type, keyOf(key), readFunction(node, reader, keyOf(key)));
    } else if (key) {
      const value = reader.read(node.field("type"));
      reader.addMember(type, keyOf(key), mayBeCalled(value) ? reader.declare(keyOf(key), value, node) : value);
    }
  }
}

/** Such a property is a definition, by which its callers reach the functions that literals give for it. */
const mayBeCalled = (type: Expression): boolean =>
  type.kind === "either"
    ? type.options.some(mayBeCalled)
    : ["function", "instance", "member", "name"].includes(type.kind);

/** `{ [K in keyof T]: … }` has the members of T. */
function readIndex(node: Syntax, type: Definition, reader: Reader): void {
  const keys = node.child("mapped_type_clause")?.field("type");
  if (keys?.type === "index_type_query") type.bases = reader.readAll(keys.children);
  else reader.addMember(type, "[]", reader.read(node.field("type")));
}

function readAmbient(node: Syntax, reader: Reader): void {
  const [declaration] = node.children;
  if (declaration?.type !== "statement_block") return void reader.read(declaration);
  const known = reader.file.members?.get(globalDeclarations);
  const globals = known?.kind === "object" ? known : reader.define("object", node);
  reader.file.members?.set(globalDeclarations, globals);
  reader.inside(globals, () => {
    reader.readAll(declaration.children);
    for (const [name, value] of reader.scope.names ?? []) reader.addMember(globals, name, value);
  });
}

function readInterface(node: Syntax, reader: Reader): void {
  const type = reader.define("type", node, node.field("name")?.text);
  reader.bind(type.name ?? "", type);
  reader.inside(type, () => {
    readTypeParameters(node, reader);
    type.bases = reader.readAll(node.child("extends_type_clause")?.children);
    if (node.type === "interface_declaration") return readSignatures(node.field("body"), type, reader);
    const value = node.field("value");
    if (value?.type === "object_type") readSignatures(value, type, reader);
    else type.value = reader.read(value);
  });
}

function readNamespace(node: Syntax, reader: Reader): void {
  const namespace = reader.define("object", node, node.field("name")?.text);
  namespace.members = new Map();
  reader.bind(namespace.name ?? "", namespace);
  reader.inside(namespace, () => reader.readAll(node.field("body")?.children));
}

function readEnum(node: Syntax, reader: Reader): void {
  const object = reader.define("object", node, node.field("name")?.text);
  reader.bind(object.name ?? "", object);
  for (const entry of node.field("body")?.all("enum_assignment") ?? []) {
    reader.addMember(object, entry.field("name")?.text ?? "", reader.read(entry.field("value")));
  }
}

export const typeRules: Rules = {
  ...each("type_annotation parenthesized_type readonly_type optional_type literal_type", firstChild),
  ...each("union_type intersection_type", (node, reader) => either(...reader.readAll(node.children))),
  ...each("interface_declaration type_alias_declaration", readInterface),
  ...each("type_predicate_annotation asserts_annotation", ignored),
  ...each("array_type tuple_type", (node, reader) => listOf(...reader.readAll(node.children))),
  ...each("internal_module module", readNamespace),
  function_signature: readOverload,
  ambient_declaration: readAmbient,
  enum_declaration: readEnum,
  generic_type: readGeneric,
  type_identifier: (node, reader) => instanceOf(reader.name(node)),
  this_type: (_, reader) => reader.self,
  type_query: (node, reader) => reader.readPart(node.children[0]),
  ...each("function_type constructor_type", (node, reader) => readFunction(node, reader)),
  conditional_type: (node, reader) =>
    either(...reader.readAll([...node.fields("consequence"), ...node.fields("alternative")])),
  ...each("required_parameter optional_parameter", (node, reader) => reader.read(node.field("type"))),
  rest_type: (node, reader) => elementOf(reader.read(node.children[0])),
  instantiation_expression: firstChild,
  type_assertion: (node, reader) => either(reader.read(node.children[0]?.children[0]), reader.read(node.children[1])),

  nested_type_identifier(node, reader) {
    return instanceOf(memberOf(reader.readPart(node.field("module")), node.field("name")?.text ?? ""));
  },

  object_type(node, reader) {
    const type = reader.define("type", node);
    reader.inside(type, () => readSignatures(node, type, reader));
    return type;
  },

  lookup_type(node, reader) {
    const [of = unknown, key] = reader.readAll(node.children);
    const name = literalOf(key);
    return name === undefined ? elementOf(of) : memberOf(of, name);
  },

  ...each("as_expression satisfies_expression", (node, reader) => {
    const [value = unknown, type = unknown] = reader.readAll(node.children);
    reader.expect(value, type);
    return isDefinition(value) && (value.members || value.kind !== "object") ? value : either(type, value);
  }),
};
