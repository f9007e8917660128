import {
  bindingOf,
  type Definition,
  type Expression,
  either,
  instanceOf,
  isDefinition,
  memberOf,
  unknown,
} from "../facts.ts";
import { readValue } from "./javascript-functions.ts";
import { exportAssignment } from "./javascript-modules.ts";
import type { Reader } from "./reader.ts";
import type { Syntax } from "./syntax.ts";

export function readAssignment(node: Syntax, reader: Reader): Expression {
  const left = node.field("left");
  const exported = exportAssignment(node, reader);
  if (exported || !left) return exported ?? unknown;
  if (left.type === "member_expression") return assignMember(node, left, reader);
  const value = reader.read(node.field("right"));
  if (left.type === "identifier") reader.assign(left.text, value);
  else reader.read(left);
  return value;
}

/** Before classes, this is how methods were declared. */
function assignMember(node: Syntax, left: Syntax, reader: Reader): Expression {
  const name = left.field("property")?.text ?? "";
  const holder = left.field("object")?.text.replace(/\.prototype$/, "") ?? "";
  const owner = ownerOf(holder, reader);
  const value = readValue(node.field("right"), reader, owner && instanceOf(owner));
  const declared = owner?.members?.get(name);
  if (declared?.kind === "variable") {
    declared.value = either(declared.value, value);
  } else if (owner && name === "prototype" && value.kind === "object") {
    for (const [key, member] of value.members ?? []) reader.addMember(owner, key, member);
  } else if (owner) {
    const member = value.kind === "function" ? reader.declare(name, value, node, true) : value;
    if (isDefinition(member) && member.name === name && holder !== "this") member.receiver = holder;
    // A method that is bound or replaced is still that method.
    if (declared?.kind !== "function" || member.kind === "function") reader.addMember(owner, name, member);
  } else if (holder === "window" || holder === "globalThis") {
    reader.addMember(reader.file, name, reader.declare(name, value, node, true));
  }
  if (!owner || declared)
    reader.refer({ ...memberOf(reader.read(left.field("object")), name, left.end - 1), isWritten: true });
  return value;
}

function ownerOf(holder: string, reader: Reader): Definition | undefined {
  const bound = bindingOf({ name: holder, scope: reader.scope });
  const isConstructor = /^[A-Z]/.test(reader.within.name ?? "") && reader.within.kind === "function";
  const owner = bound ?? (holder === "this" ? (reader.class ?? (isConstructor ? reader.within : unknown)) : unknown);
  const held = owner.kind === "instance" ? owner.of : owner.kind === "variable" ? (owner.value ?? unknown) : owner;
  return isDefinition(held) ? held : undefined;
}
