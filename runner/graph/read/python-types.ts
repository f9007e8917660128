import { type Expression, either, instanceOf, listOf, memberOf, unknown } from "../facts.ts";
import type { Reader } from "./reader.ts";
import type { Syntax } from "./syntax.ts";

// An annotation is read as a value that has its type.

const plain = /^(str|bytes|int|float|bool|Any|object)$/;
const wrappers = /^(Annotated|Final|ClassVar|Awaitable|Mapped|Required|NotRequired)$/;
const lists = /^(list|set|frozenset|tuple|deque|Sequence|Collection|QuerySet|(Async)?(Iterable|Iterator|Generator))$/i;
const maps = /^((default|Ordered)?dict|(Mutable)?Mapping)$/i;

/** `Optional[Cart]` and `Annotated[Cart, Depends(load)]` are types wherever they stand, as in an alias. */
export const isTypeAlias = (subscript: Syntax): boolean => /^(\w+\.)?(Annotated|Optional|Union)\[/.test(subscript.text);

export function readType(node: Syntax | undefined, reader: Reader): Expression {
  if (!node || plain.test(node.text)) return unknown;
  switch (node.type) {
    case "type":
      return readType(node.children[0], reader);
    case "identifier":
    case "attribute":
      return node.text === "Self" ? reader.self : instanceOf(reader.read(node));
    case "binary_operator":
    case "union_type":
      return either(...node.children.map((option) => readType(option, reader)));
    case "generic_type":
    case "subscript":
      return readGeneric(node, reader);
    case "string": {
      const [first, ...rest] = /^["']([\w.]+)/.exec(node.text)?.[1]?.split(".") ?? [];
      const path = (start: Expression) => rest.reduce((of, name) => memberOf(of, name), start);
      return first ? instanceOf(path(reader.name(node, first))) : unknown;
    }
    default:
      reader.read(node);
      return unknown;
  }
}

function readGeneric(node: Syntax, reader: Reader): Expression {
  const [base, ...rest] = node.children;
  const given = (node.child("type_parameter")?.children ?? rest).map((one) => readType(one, reader));
  const word = base?.text.replace(/.*\./, "") ?? "";
  const [first = unknown, second = unknown] = given;
  if (word === "Optional" || word === "Union") return either(...given);
  if (/^type$/i.test(word)) return first.kind === "instance" ? first.of : unknown;
  if (wrappers.test(word)) return first;
  if (lists.test(word)) return listOf(...given);
  return maps.test(word) ? listOf(second) : readType(base, reader);
}
