import { isDeepStrictEqual } from "node:util";
import { type Call, codeOf, type Definition, type Unit } from "../facts.ts";
import { Multimap } from "../multimap.ts";
import type { Evaluator } from "../resolve/evaluator.ts";
import type { Trace } from "./ledger.ts";
import { fileIndexOf, type Ref, type Units } from "./units.ts";

/** What one file's calls lead to. */
export interface FileCalls {
  /** Each of `calls` is a call of the function in the same place of `called`. */
  calls: Ref[];
  called: Ref[];
  /** The functions whose own calls had a say in that. */
  asked: Ref[];
}

/** By file. */
export type Round = Trace<FileCalls>[];

export function callsIn(file: Unit, units: Units, evaluator: Evaluator): FileCalls {
  const [calls, called]: [Ref[], Ref[]] = [[], []];
  evaluator.asked.clear();
  for (const unit of codeOf(file)) {
    for (const [ordinal, call] of unit.calls.entries()) {
      for (const { definition } of evaluator.functions(evaluator.callees(call))) {
        calls.push(units.refOf({ unit, ordinal }));
        called.push(units.refOf(definition));
      }
    }
  }
  return { calls, called, asked: [...evaluator.asked].map((definition) => units.refOf(definition)) };
}

const sitesKey = (path: string | undefined) => `sites in ${path}`;

/** The calls of each function, as a round found them. */
export class Sites {
  readonly #units: Units;
  readonly #round: Round;
  #table?: Multimap<Ref, Ref>;

  constructor(units: Units, round: Round = []) {
    this.#units = units;
    this.#round = round;
  }

  /** Each that is given has its file loaded. */
  get(definition: Definition, limit?: number): Call[] {
    const units = this.#units;
    units.consult(sitesKey(definition.unit.path));
    return this.#callsOf(units.refOf(definition))
      .slice(0, limit)
      .map((call) => units.callAt(call));
  }

  /** Whether it has more calls than the round started from, of a function whose calls had a say. */
  outgrows(start: Sites): boolean {
    const hasMore = (asked: Ref) => this.#callsOf(asked).length > start.#callsOf(asked).length;
    return this.#round.some(({ result }) => result.asked.some(hasMore));
  }

  /** The ledger's keys for the files with a function whose calls differ. */
  changesSince(other: Sites): string[] {
    const changed = new Set<number>();
    for (const index of this.#units.paths.keys()) {
      const [own, theirs] = [this.#round[index]?.result, other.#round[index]?.result];
      if (own === theirs) continue;
      const [now, before] = [byCalledFile(own), byCalledFile(theirs)];
      for (const file of [...now.keys(), ...before.keys()]) {
        if (!isDeepStrictEqual(now.get(file), before.get(file))) changed.add(file);
      }
    }
    return [...changed].map((index) => sitesKey(this.#units.paths[index]));
  }

  #callsOf(definition: Ref): readonly Ref[] {
    if (!this.#table) {
      this.#table = new Multimap();
      for (const { result } of this.#round) {
        for (const [index, called] of result.called.entries()) this.#table.add(called, result.calls[index] as Ref);
      }
    }
    return this.#table.get(definition);
  }
}

function byCalledFile(found: FileCalls | undefined): Multimap<number, Ref> {
  const pairs = new Multimap<number, Ref>();
  for (const [index, called] of found?.called.entries() ?? []) {
    pairs.add(fileIndexOf(called), called);
    pairs.add(fileIndexOf(called), found?.calls[index] as Ref);
  }
  return pairs;
}
