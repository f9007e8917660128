import type { LogEntry } from "../crds/run-api.ts";

const intervalMs = 1000;
/** Between two sendings. The evidence keeps each side's log whatever is dropped here. */
const maxWaiting = 64 * 1024;

/** Sends what a run does and prints, in batches, for those who follow it. A batch that fails is let go. */
export class LogFeed {
  readonly #send: (entries: LogEntry[]) => Promise<void>;
  #waiting: LogEntry[] = [];
  #size = 0;
  #sending = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;

  constructor(send: (entries: LogEntry[]) => Promise<void>) {
    this.#send = send;
  }

  add(from: string, text: string): void {
    const room = from === "run" ? text.length : maxWaiting - this.#size;
    if (room <= 0) return;
    // Cut at a line's end, so that no part of a secret escapes redaction.
    const kept =
      text.length <= room
        ? text
        : `${text.slice(0, text.lastIndexOf("\n", room) + 1)}[more output is in the evidence]\n`;
    this.#waiting.push({ from, text: structuredClone(kept) });
    this.#size += text.length;
    this.#timer ??= setTimeout(() => this.flush(), intervalMs).unref();
  }

  flush(): Promise<void> {
    this.#sending = this.#sending.then(async () => {
      const entries = this.#waiting;
      clearTimeout(this.#timer);
      [this.#waiting, this.#size, this.#timer] = [[], 0, undefined];
      if (entries.length > 0) await this.#send(entries).catch(() => {});
    });
    return this.#sending;
  }
}
