import type { Definition, Unit } from "../facts.ts";
import { Multimap } from "../multimap.ts";
import type { Evaluator } from "./evaluator.ts";
import { none, type Value } from "./values.ts";

const maxCandidates = 30;

/** A member that a type lacks is taken after a check, such as `instanceof` or a type guard, and so is of a subtype. */
export class Heirs {
  readonly #evaluator: Evaluator;
  /** By the name of each member that they declare. */
  readonly #subtypes = new Multimap<string, Definition>();

  constructor(units: Unit[], evaluator: Evaluator) {
    this.#evaluator = evaluator;
    for (const definition of units.flatMap((unit) => (unit.language === "javascript" ? unit.definitions : []))) {
      if (!definition.bases?.length || (definition.kind !== "class" && definition.kind !== "type")) continue;
      for (const name of definition.members?.keys() ?? []) this.#subtypes.add(name, definition);
    }
  }

  memberOf(owners: Value[], name: string): Value[] {
    const types = owners.flatMap((owner) => (owner.kind === "instance" ? owner.definition : []));
    const candidates = this.#subtypes.get(name);
    if (types.length === 0 || candidates.length > maxCandidates) return none;
    const heirs = candidates.filter((one) => this.#ancestorsOf(one).some((base) => types.includes(base)));
    return heirs
      .filter((one) => !this.#ancestorsOf(one).some((base) => heirs.includes(base)))
      .flatMap((definition) => this.#evaluator.members.of({ kind: "instance", definition }, name));
  }

  #ancestorsOf(type: Definition): Definition[] {
    const line = new Set([type]);
    for (const of of line) {
      for (const base of this.#evaluator.values({ kind: "bases", of })) {
        if ("definition" in base) line.add(base.definition);
      }
    }
    return [...line].slice(1);
  }
}
