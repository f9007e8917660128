import { camelize, singularize } from "inflection";
import {
  type Call,
  type Definition,
  type Expression,
  instanceOf,
  literalOf,
  memberOf,
  resultOf,
  unknown,
  verbOf,
} from "../facts.ts";
import { impliedMethod } from "./idioms.ts";
import type { Reader } from "./reader.ts";
import type { Syntax } from "./syntax.ts";

const callback = /^((prepend_)?(before|after|around)_\w+|validates?|rescue_from|helper_method)$/;

/** `admin/line_items` is `Admin.LineItems`. */
export const constantOf = (path: string): string => camelize(path).replaceAll("::", ".");

/** The symbols or strings that stand alone or in a list. */
export const wordsIn = (...given: (Expression | undefined)[]): string[] =>
  given.flatMap((one) => (one?.kind === "list" ? wordsIn(...one.items) : (literalOf(one) ?? [])));

/** What a call in the body of a class adds to the class, in Ruby itself and in Rails. */
export function readMacro(call: Call, node: Syntax, owner: Definition, reader: Reader): void {
  const [verb, names, self] = [verbOf(call), wordsIn(...call.arguments), instanceOf(owner)];
  const [name = "", last = unknown] = [names[0], call.arguments.at(-1)];
  const option = (key: string) => literalOf(call.named?.get(key));
  const imply = (key: string, value: Expression) => reader.addMember(owner, key, impliedMethod(node, value, reader));

  if (/^(include|prepend|extend|helpers)$/.test(verb)) {
    owner.bases = [...call.arguments.filter(({ kind }) => kind === "name"), ...(owner.bases ?? [])];
  } else if (/^attr_(reader|accessor)$/.test(verb)) {
    for (const one of names) imply(one, memberOf(self, `@${one}`));
  } else if (verb === "alias_method") {
    reader.addMember(owner, name, memberOf(self, names[1] ?? ""));
  } else if (verb === "delegate" && !call.named?.has("prefix")) {
    const holder = memberOf(self, option("to") ?? "");
    const target = holder.name.startsWith("@") ? holder : resultOf(holder);
    for (const one of names) reader.addMember(owner, one, memberOf(target, one));
  } else if (/^(scope|define_method)$/.test(verb) && name && last.kind === "function") {
    Object.assign(last, { name, start: call.start }, verb === "scope" && { isStatic: true, value: owner });
    reader.addMember(owner, name, last);
  } else if (/^(belongs_to|has_one|has_many|has_and_belongs_to_many)$/.test(verb) && name) {
    const isMany = verb.endsWith("many");
    const written = option("class_name")?.replaceAll("::", ".");
    const model = reader.name(node, written ?? constantOf(option("source") ?? (isMany ? singularize(name) : name)));
    // A relation answers to the scopes and finders of its class, so it counts as the class.
    imply(name, isMany ? model : instanceOf(model));
  } else if (callback.test(verb)) {
    // A filter for some actions is tied to their routes, and any other callback to the whole class.
    const isSelective = verb.endsWith("_action") && (call.named?.has("only") || call.named?.has("except"));
    if (isSelective) owner.decorators = [...(owner.decorators ?? []), call];
    const conditions = wordsIn(...["if", "unless", "with"].map((key) => call.named?.get(key)));
    for (const one of [...(verb === "validates" || isSelective ? [] : names), ...conditions])
      reader.refer(memberOf(self, one, call.start));
  }
}
