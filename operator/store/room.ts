import { TooLarge } from "../../lib/bytes.ts";
import { StoreFull, StoreUnavailable } from "./errors.ts";
import type { Reserve } from "./reserve.ts";

/** Removes about so many bytes, and resolves to how many it has removed. */
type Source = (bytes: number) => Promise<number>;

const sourceOrder = ["cache", "evidence"] as const;
const stepBytes = 128 * 2 ** 20;
/** Where removing files frees nothing, as under a snapshot, it must not go on until none is left. */
const maxSteps = { count: 8, withinMs: 600_000 };

/** Evidence, a log or an upload is refused for good, as one that is over a limit is. */
export class NoRoom extends TooLarge {
  constructor() {
    super("The operator's storage is full.");
  }
}

/**
 * Who gives way when space runs out. A volume has a reserve, which small files get, and bulk is refused until that is
 * back. A bucket has none and nothing is removed from it, since servers are minutes late in counting a quota.
 */
export class Room {
  readonly #reserve: Reserve | undefined;
  readonly #sources = new Map<(typeof sourceOrder)[number], Source>();
  #steps: number[] = [];
  #making: Promise<boolean> | undefined;

  constructor(reserve?: Reserve) {
    this.#reserve = reserve;
  }

  /** The reserve is given up. */
  get isShort(): boolean {
    return this.#reserve?.isHeld === false;
  }

  offer(name: (typeof sourceOrder)[number], source: Source): void {
    this.#sources.set(name, source);
  }

  /** `write` may be called twice. */
  async forSmall(write: () => Promise<void>): Promise<void> {
    try {
      await write();
    } catch (error) {
      if (!(error instanceof StoreFull && this.#reserve)) throw error;
      await this.#reserve.giveUp();
      await write();
    }
  }

  /** Throws `NoRoom`, or `StoreUnavailable` when room was made and the content should be sent again. */
  async forBulk(write: () => Promise<void>): Promise<void> {
    if (!(await this.recover())) throw new NoRoom();
    try {
      await write();
    } catch (cause) {
      if (!(cause instanceof StoreFull)) throw cause;
      throw (await this.#make())
        ? new StoreUnavailable("The volume was full. Room was made.", { cause })
        : new NoRoom();
    }
  }

  /** Breaks off when the reserve is given up, which a long write would otherwise take for itself. */
  async *yielding(content: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    for await (const chunk of content) {
      if (this.isShort) throw new StoreFull("The volume is full.");
      yield chunk;
    }
  }

  /** Takes the reserve back, at the cost of the cache and old evidence if it must. Resolves to whether it could. */
  async recover(): Promise<boolean> {
    while (this.#reserve && !(await this.#reserve.take())) if (!(await this.#make())) return false;
    return true;
  }

  #make(): Promise<boolean> {
    this.#making ??= this.#removeSome().finally(() => (this.#making = undefined));
    return this.#making;
  }

  async #removeSome(): Promise<boolean> {
    this.#steps = this.#steps.filter((at) => at > Date.now() - maxSteps.withinMs);
    if (!this.#reserve || this.#steps.length >= maxSteps.count) return false;
    for (const name of sourceOrder) {
      if (!(await this.#sources.get(name)?.(stepBytes))) continue;
      this.#steps.push(Date.now());
      return true;
    }
    return false;
  }
}
