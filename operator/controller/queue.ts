import { type Backoff, delayAfter, Postponed } from "../backoff.ts";

export interface QueueOptions {
  /** Resolves to the milliseconds after which the key should come again, if it should. A throw backs off. */
  handle(key: string): Promise<number | undefined>;
  onError(key: string, error: unknown): void;
  concurrency: number;
  backoff: Backoff;
}

/** A queue of keys, not of events: duplicates collapse, and no key is handled twice at once. */
export class KeyedQueue {
  readonly #options: QueueOptions;
  readonly #due = new Set<string>();
  readonly #active = new Map<string, Promise<void>>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #failures = new Map<string, number>();
  #stopped = false;

  constructor(options: QueueOptions) {
    this.#options = options;
  }

  /** A key that is backing off waits out its delay, so that a failure which causes an event cannot spin. */
  add(key: string): void {
    if (this.#failures.has(key) && this.#timers.has(key)) return;
    clearTimeout(this.#timers.get(key));
    this.#timers.delete(key);
    this.#due.add(key);
    this.#startDue();
  }

  /** For a change that may have mended the failure. */
  hurry(key: string): void {
    this.#failures.delete(key);
    this.add(key);
  }

  /** Waits for the keys in hand and drops the rest. */
  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all(this.#active.values());
    for (const timer of this.#timers.values()) clearTimeout(timer);
  }

  #startDue(): void {
    for (const key of this.#due) {
      if (this.#stopped || this.#active.size >= this.#options.concurrency) return;
      if (this.#active.has(key)) continue;
      this.#due.delete(key);
      // Started a tick later, so that the key counts as active even if its handler adds it at once.
      const work = Promise.resolve().then(() => this.#work(key));
      this.#active.set(key, work);
    }
  }

  async #work(key: string): Promise<void> {
    try {
      const delay = await this.#options.handle(key);
      this.#failures.delete(key);
      if (delay !== undefined && !this.#due.has(key)) this.#addAfter(key, delay);
    } catch (error) {
      const failures = (this.#failures.get(key) ?? 0) + 1;
      this.#failures.set(key, failures);
      this.#due.delete(key);
      this.#addAfter(key, error instanceof Postponed ? error.waitMs : delayAfter(failures, this.#options.backoff));
      this.#options.onError(key, error);
    }
    this.#active.delete(key);
    this.#startDue();
  }

  #addAfter(key: string, delay: number): void {
    const elapsed = () => {
      this.#timers.delete(key);
      this.add(key);
    };
    this.#timers.set(key, setTimeout(elapsed, delay));
  }
}
