/** What a piece of work gave. That holds for as long as nothing changes that it consulted. */
export interface Trace<T> {
  result: T;
  /** Indexes of the ledger's keys. */
  consulted: number[];
}

export interface LedgerNotes {
  keys: string[];
  /** What each piece of shared work consulted, by its own key. */
  shared: Map<number, number[]>;
}

/** Gives a trace back if it still holds. */
export type Check = <T>(trace: Trace<T> | undefined) => Trace<T> | undefined;

/** Records what work consults. A key names anything that may differ between two runs, such as a file by its path. */
export class Ledger {
  readonly #indexes: Map<string, number>;
  readonly #shared: LedgerNotes["shared"];
  readonly #results = new Map<string, unknown>();
  #consulted = new Set<string>();

  constructor(earlier?: LedgerNotes) {
    this.#indexes = new Map(earlier?.keys.map((key, index) => [key, index]));
    this.#shared = new Map(earlier?.shared);
  }

  get notes(): LedgerNotes {
    return { keys: [...this.#indexes.keys()], shared: this.#shared };
  }

  consult(key: string): void {
    this.#consulted.add(key);
  }

  trace<T>(work: () => T): Trace<T> {
    const { result, keys } = this.aside(work);
    return { result, consulted: keys.map((key) => this.#indexOf(key)) };
  }

  /** What this work consults is given back, and counts for no work around it. */
  aside<T>(work: () => T): { result: T; keys: string[] } {
    const outer = this.#consulted;
    this.#consulted = new Set();
    const found = { result: work(), keys: [...this.#consulted] };
    this.#consulted = outer;
    return found;
  }

  /** Works once a run, when first asked. Whoever asks has consulted all that the work did. */
  share<T>(key: string, work: () => T): T {
    this.consult(key);
    if (!this.#results.has(key)) {
      const { result, consulted } = this.trace(work);
      this.#results.set(key, result);
      this.#shared.set(this.#indexOf(key), consulted);
    }
    return this.#results.get(key) as T;
  }

  checkAfter(changedKeys: Iterable<string>): Check {
    const known = new Array<boolean | undefined>(this.#indexes.size);
    for (const key of changedKeys) known[this.#indexOf(key)] = true;
    const isChanged = (key: number): boolean => {
      if (known[key] === undefined) {
        // A file may have the name of the work that consults it.
        known[key] = false;
        known[key] = this.#shared.get(key)?.some(isChanged) ?? false;
      }
      return known[key];
    };
    return (trace) => (trace?.consulted.some(isChanged) ? undefined : trace);
  }

  #indexOf(key: string): number {
    return this.#indexes.get(key) ?? this.#indexes.set(key, this.#indexes.size).size - 1;
  }
}
