import type { Definition, Unit } from "../facts.ts";
import { gather } from "../gather.ts";
import type { Units } from "../link/units.ts";
import type { Evaluator } from "./evaluator.ts";
import { none, type Value } from "./values.ts";

const maxCandidates = 30;

const heirTopic = (name: string) => `heirs with ${name}`;
const isHeir = ({ kind, bases }: Definition) => !!bases?.length && (kind === "class" || kind === "type");

export const heirTopicsOf = ({ definitions }: Unit): string[] =>
  [...new Set(definitions.filter(isHeir).flatMap(({ members }) => [...(members?.keys() ?? [])]))].map(heirTopic);

/** A member that a type lacks is taken after a check, such as `instanceof` or a type guard, and so is of a subtype. */
export class Heirs {
  readonly #units: Units;
  readonly #evaluator: Evaluator;

  constructor(units: Units, evaluator: Evaluator) {
    this.#units = units;
    this.#evaluator = evaluator;
  }

  memberOf(owners: Value[], name: string): Value[] {
    const types = gather(owners, (owner) => (owner.kind === "instance" ? [owner.definition] : []));
    if (types.length === 0) return none;
    const candidates = this.#units.share(heirTopic(name), () => this.#candidatesWith(name));
    const heirs = candidates.filter((one) => this.#ancestorsOf(one).some((base) => types.includes(base)));
    return heirs
      .filter((one) => !this.#ancestorsOf(one).some((base) => heirs.includes(base)))
      .flatMap((definition) => this.#evaluator.members.of({ kind: "instance", definition }, name));
  }

  /** None, if there are too many. */
  #candidatesWith(name: string): Definition[] {
    if (this.#units.countAbout(heirTopic(name)) > maxCandidates) return [];
    const candidates = this.#units
      .about(heirTopic(name))
      .flatMap(({ definitions }) => definitions.filter((one) => isHeir(one) && one.members?.has(name)));
    return candidates.length > maxCandidates ? [] : candidates;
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
