import { type Backoff, delayAfter, Postponed } from "./backoff.ts";

export interface QueueOptions {
  /** Resolves to the milliseconds after which the key should come again, if it should. A throw backs off. */
  handle(key: string): Promise<number | undefined>;
  onError(key: string, error: unknown): void;
  /** Such keys go first, and have as many workers again, so that no crowd of others can keep them waiting. */
  isUrgent?(key: string): boolean;
  concurrency: number;
  backoff: Backoff;
}

/** A queue of keys, not of events: duplicates collapse, and no key is handled twice at once. */
export class KeyedQueue {
  readonly #options: QueueOptions;
  readonly #due = { urgent: new Set<string>(), usual: new Set<string>(), spare: new Set<string>() };
  readonly #active = new Map<string, { work: Promise<void>; since: number }>();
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
    const lane = this.#options.isUrgent?.(key) ? this.#due.urgent : this.#due.usual;
    if (!lane.has(key)) this.#drop(key);
    lane.add(key);
    this.#startDue();
  }

  /** For a key that most likely needs nothing. It is handled when no other is. */
  addForSpareTime(key: string): void {
    if (this.#isDue(key) || this.#timers.has(key)) return;
    this.#due.spare.add(key);
    this.#startDue();
  }

  /** For a change that may have mended the failure. */
  hurry(key: string): void {
    this.#failures.delete(key);
    this.add(key);
  }

  /** Nothing is due, in hand or failing. */
  get isIdle(): boolean {
    return this.#due.urgent.size + this.#due.usual.size + this.#active.size + this.#failures.size === 0;
  }

  /** For how long the oldest key in hand has been. */
  get busyMs(): number {
    return Math.max(0, ...[...this.#active.values()].map(({ since }) => performance.now() - since));
  }

  /** Waits for the keys in hand and drops the rest. */
  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all([...this.#active.values()].map(({ work }) => work));
    for (const timer of this.#timers.values()) clearTimeout(timer);
  }

  #startDue(): void {
    const { concurrency } = this.#options;
    this.#start(this.#due.urgent, 2 * concurrency);
    this.#start(this.#due.usual, concurrency);
    this.#start(this.#due.spare, 1);
  }

  #start(lane: Set<string>, workers: number): void {
    for (const key of lane) {
      if (this.#stopped || this.#active.size >= workers) return;
      if (this.#active.has(key)) continue;
      lane.delete(key);
      // Started a tick later, so that the key counts as active even if its handler adds it at once.
      this.#active.set(key, { work: Promise.resolve().then(() => this.#work(key)), since: performance.now() });
    }
  }

  async #work(key: string): Promise<void> {
    try {
      const delay = await this.#options.handle(key);
      this.#failures.delete(key);
      // Spare time may be long in coming.
      if (delay !== undefined) this.#due.spare.delete(key);
      if (delay !== undefined && !this.#isDue(key)) this.#addAfter(key, delay);
    } catch (error) {
      const failures = (this.#failures.get(key) ?? 0) + 1;
      this.#failures.set(key, failures);
      this.#drop(key);
      this.#addAfter(key, error instanceof Postponed ? error.waitMs : delayAfter(failures, this.#options.backoff));
      this.#options.onError(key, error);
    }
    this.#active.delete(key);
    this.#startDue();
  }

  #isDue(key: string): boolean {
    return Object.values(this.#due).some((lane) => lane.has(key));
  }

  #drop(key: string): void {
    for (const lane of Object.values(this.#due)) lane.delete(key);
  }

  #addAfter(key: string, delay: number): void {
    const elapsed = () => {
      this.#timers.delete(key);
      this.add(key);
    };
    this.#timers.set(key, setTimeout(elapsed, delay));
  }
}
