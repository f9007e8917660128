const none: never[] = [];

export class Multimap<K, V> {
  readonly #lists = new Map<K, V[]>();

  add(key: K, value: V): void {
    const list = this.#lists.get(key);
    if (list) list.push(value);
    else this.#lists.set(key, [value]);
  }

  keys(): Iterable<K> {
    return this.#lists.keys();
  }

  get(key: K): readonly V[] {
    return this.#lists.get(key) ?? none;
  }
}
