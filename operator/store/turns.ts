/** Work for one key is done in the order in which it came. */
export class Turns {
  readonly #lastInLine = new Map<string, Promise<unknown>>();

  async take<T>(key: string, work: () => Promise<T>): Promise<T> {
    const turn = (this.#lastInLine.get(key) ?? Promise.resolve()).then(work, work);
    this.#lastInLine.set(key, turn);
    try {
      return await turn;
    } finally {
      if (this.#lastInLine.get(key) === turn) this.#lastInLine.delete(key);
    }
  }
}
