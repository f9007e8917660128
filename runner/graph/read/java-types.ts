import { type Expression, either, instanceOf, listOf, memberOf, unknown } from "../facts.ts";
import { each, type Reader, type Rules } from "./reader.ts";
import type { Syntax } from "./syntax.ts";

// A type is read as a value that has it.

const holders =
  /(List|Set|Queue|Deque)$|^(Collection|Iterable|Iterator|Stream|Stack|Vector|Optional|Page|Slice|Mono|Flux|Supplier|Provider|ThreadLocal|AtomicReference|(Completable)?Future)$/;

/** `a.b.Cart.Line` is `Line` of `Cart` of the package `a.b`. */
export function readQualified(node: Syntax, reader: Reader): Expression {
  const words = node.text.replace(/<.*>|\s/gs, "").split(".");
  const firstType = words.findIndex((word) => /^\p{Lu}/u.test(word));
  const count = firstType < 0 ? words.length : firstType;
  const start = count > 0 ? reader.import(words.slice(0, count).join("."), node) : reader.name(node, words[0]);
  return words.slice(count || 1).reduce((of: Expression, word) => memberOf(of, word, node.start), start);
}

export function readTypeParameters(node: Syntax, reader: Reader): void {
  for (const [index, parameter] of node.field("type_parameters")?.children.entries() ?? []) {
    const bound = either(...reader.readAll(parameter.child("type_bound")?.children));
    reader.bind(parameter.child("type_identifier")?.text ?? "", { kind: "generic", of: reader.within, index, bound });
  }
}

/** It tells a lambda's parameters their types. */
function signatureOf(node: Syntax, given: Expression[], reader: Reader): Expression {
  const signature = reader.define("function", node);
  reader.inside(signature, () => given.map((type) => reader.parameter("", type)));
  return signature;
}

function readGeneric(node: Syntax, reader: Reader): Expression {
  const [name] = node.children;
  const [raw, given] = [reader.read(name), reader.readAll(node.child("type_arguments")?.children)];
  const type = raw.kind === "instance" ? instanceOf(raw.of, given) : raw;
  if (/^(Bi)?(Consumer|Function|Predicate)$|^(Unary|Binary)Operator$/.test(name?.text ?? "")) {
    return either(type, signatureOf(node, given, reader));
  }
  const isHolder = holders.test(name?.text ?? "") || name?.text.endsWith("Map");
  // The project may have a `Page` of its own, so the type stays.
  return isHolder && given.length > 0 ? either(type, listOf(given.at(-1) ?? unknown)) : type;
}

export const typeRules: Rules = {
  ...each("wildcard annotated_type", (node, reader) => reader.read(node.children.at(-1))),
  generic_type: readGeneric,
  ...each("type_identifier integral_type floating_point_type boolean_type", (node, reader) =>
    node.text === "var" ? unknown : instanceOf(reader.name(node)),
  ),
  scoped_type_identifier: (node, reader) => instanceOf(readQualified(node, reader)),
  array_type: (node, reader) => listOf(reader.read(node.field("element"))),
  catch_type: (node, reader) => either(...reader.readAll(node.children)),
};
