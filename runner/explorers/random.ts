import { createHash } from "node:crypto";

/** Chance that a seed repeats. */
export class Random {
  readonly #seed: string;
  #draws = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  /** From 0 up to, and not including, `bound`. */
  below(bound: number): number {
    this.#draws += 1;
    return createHash("sha256").update(`${this.#seed} ${this.#draws}`).digest().readUInt32BE() % bound;
  }

  shuffled<T>(items: readonly T[]): T[] {
    return items
      .map((item) => ({ item, place: this.below(2 ** 32) }))
      .sort((a, b) => a.place - b.place)
      .map(({ item }) => item);
  }

  /** Six letters that no page is likely to hold, by which saved data is known again. */
  word(): string {
    return Array.from({ length: 3 }, () => `${"bdfgklmnprtvz"[this.below(13)]}${"aeiou"[this.below(5)]}`).join("");
  }
}
