const keptAtEachEnd = 256 * 1024;

/** Keeps the start and the end of a log of any length. */
export class BoundedLog {
  #start = "";
  #end = "";
  #dropped = 0;
  readonly #onAdd: ((text: string) => void) | undefined;

  constructor(onAdd?: (text: string) => void) {
    this.#onAdd = onAdd;
  }

  add(text: string): void {
    if (text) this.#onAdd?.(text);
    const room = keptAtEachEnd - this.#start.length;
    this.#start += text.slice(0, room);
    const end = this.#end + text.slice(room);
    this.#dropped += Math.max(0, end.length - keptAtEachEnd);
    // A copy, since a slice would keep the whole of a long text alive.
    this.#end = end.length > keptAtEachEnd ? Buffer.from(end.slice(-keptAtEachEnd)).toString() : end;
  }

  toString(): string {
    return `${this.#start}${this.#dropped > 0 ? `\n[${this.#dropped} characters dropped]\n` : ""}${this.#end}`;
  }
}
