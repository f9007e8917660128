import { type Definition, type Expression, either, elementOf, literalOf, memberOf, text, unknown } from "../facts.ts";
import type { Reader } from "./reader.ts";
import type { Syntax } from "./syntax.ts";

// What Python, Go, Java and Ruby write in the same way.

/** What a variable with a declared type holds. A call stays, as it tells which router or client was made. */
export function holding(type: Expression, value: Expression): Expression {
  if (type.kind === "unknown" || ["text", "function", "object"].includes(value.kind)) return value;
  return value.kind === "list" ? either(value, type) : either(type, value.kind === "call" ? value : unknown);
}

/** `"%s/prices/%d" % (host, id)`. */
export function filled(pattern: string | undefined, values: Expression[]): Expression {
  const parts = pattern?.split(/%(?:\(\w+\))?[sdr]/);
  return parts
    ? text(...parts.flatMap((part, index) => (index > 0 ? [values[index - 1] ?? unknown, part] : [part])))
    : unknown;
}

/** `table[key]`. */
export function readIndexed(object: Syntax | undefined, key: Syntax | undefined, reader: Reader): Expression {
  const [of, name] = [reader.read(object), literalOf(reader.read(key))];
  if (key?.type === "slice" || key?.type === "range") return of;
  if (name !== undefined) return memberOf(of, name);
  return elementOf(of, /^\d+$/.test(key?.text ?? "") ? Number(key?.text) : undefined);
}

/** A dictionary or a hash. */
export function readEntries(node: Syntax, reader: Reader): Definition {
  const object = reader.define("object", node);
  for (const entry of node.children) {
    if (entry.type !== "pair") reader.addMember(object, "...", reader.read(entry.children[0]));
    else
      reader.addMember(object, literalOf(reader.read(entry.field("key"))) ?? "[]", reader.read(entry.field("value")));
  }
  return object;
}

/** A method that the source does not write out, such as an accessor. It has no name, so it is no node. */
export function impliedMethod(node: Syntax, value: Expression, reader: Reader): Definition {
  return Object.assign(reader.define("function", node), { value });
}

/** Imports are for one file, while its other names are for the whole package. */
export function bindImport(name: string, value: Expression, reader: Reader): void {
  reader.scope.parent ??= { within: reader.file };
  reader.bind(name, value, reader.scope.parent);
}
