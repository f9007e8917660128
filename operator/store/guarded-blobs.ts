import { EventEmitter, on } from "node:events";
import { Readable } from "node:stream";
import { ifMissing } from "../../lib/files.ts";
import type { Logger } from "../../lib/log.ts";
import {
  type Backend,
  type BlobFacts,
  type Blobs,
  type Content,
  isAtOrBelow,
  type PutOptions,
  startOf,
} from "./blobs.ts";
import { StoreFull } from "./errors.ts";
import { NoRoom, type Room } from "./room.ts";
import { Turns } from "./turns.ts";

const maxHeldBytes = 32 * 2 ** 20;
const retryMs = 10_000;

interface Held {
  bytes: Buffer;
  options: PutOptions;
  writtenAt: number;
}

/**
 * A backend that may be full. What a verdict needs is written with `putState`, and waits in memory when there is no
 * room for it at all. What a verdict can do without is written with `putBulk`, and is refused first.
 */
export class GuardedBlobs implements Blobs {
  readonly #backend: Backend;
  readonly #room: Room;
  readonly #log: Logger | undefined;
  readonly #held = new Map<string, Held>();
  readonly #heldFolders = new Set<string>();
  readonly #turns = new Turns();
  readonly #stateWrites = new EventEmitter().setMaxListeners(0);
  #retry: NodeJS.Timeout | undefined;

  constructor(backend: Backend, room: Room, log?: Logger) {
    this.#backend = backend;
    this.#room = room;
    this.#log = log;
  }

  /** Of what only this process has. */
  get heldBytes(): number {
    return [...this.#held.values()].reduce((sum, { bytes }) => sum + bytes.length, 0);
  }

  get canAppend(): boolean {
    return this.#backend.append !== undefined;
  }

  async open(key: string): Promise<Readable | undefined> {
    const held = this.#held.get(key);
    return held ? Readable.from(held.bytes) : this.#backend.open(key);
  }

  async read(key: string, start = 0): Promise<Buffer | undefined> {
    return this.#held.get(key)?.bytes.subarray(start) ?? this.#backend.read(key, start);
  }

  async sizeOf(key: string): Promise<number | undefined> {
    return this.#held.get(key)?.bytes.length ?? this.#backend.sizeOf(key);
  }

  async names(folder: string): Promise<string[]> {
    const held = this.#heldBelow(folder).map(({ key }) => key.slice(startOf(folder).length).replace(/\/.*/, ""));
    return [...new Set([...held, ...(await this.#backend.names(folder))])].sort();
  }

  async *list(folder: string): AsyncIterable<BlobFacts> {
    const held = this.#heldBelow(folder);
    for await (const facts of this.#backend.list(folder)) {
      const earlier = held.splice(0, held.findLastIndex(({ key }) => key <= facts.key) + 1);
      yield* earlier;
      if (earlier.at(-1)?.key !== facts.key) yield facts;
    }
    yield* held;
  }

  locate(key: string): string {
    return this.#backend.locate(key);
  }

  /** It is stored when this resolves. */
  put(key: string, content: Content, options?: PutOptions): Promise<void> {
    const write = () => this.#backend.put(key, content, options);
    return typeof content === "string" || content instanceof Uint8Array ? this.#room.forSmall(write) : write();
  }

  putState(key: string, text: string, options: PutOptions = {}): Promise<void> {
    const bytes = Buffer.from(text);
    return this.#turns.take(key, async () => {
      try {
        await this.#makeHeldFolders(options);
        await this.put(key, bytes, options);
        this.#held.delete(key);
      } catch (error) {
        const others = this.heldBytes - (this.#held.get(key)?.bytes.length ?? 0);
        if (!(error instanceof StoreFull) || others + bytes.length > maxHeldBytes) throw error;
        this.#held.set(key, { bytes, options, writtenAt: Date.now() });
        this.#retryLater(error);
      }
      if (options.within) this.#stateWrites.emit(options.within);
    });
  }

  /** Yields after each `putState` within the folder from now on, and throws when `signal` aborts. */
  stateWrites(within: string, signal: AbortSignal): AsyncIterator<unknown> {
    return on(this.#stateWrites, within, { signal });
  }

  async putBulk(key: string, content: Uint8Array | AsyncIterable<Uint8Array>, options: PutOptions): Promise<void> {
    if (content instanceof Uint8Array) return this.#bulk(options, () => this.#backend.put(key, content, options));
    const chunks = content[Symbol.asyncIterator]();
    const leftOpen = { [Symbol.asyncIterator]: () => ({ next: () => chunks.next() }) };
    try {
      await this.#bulk(options, () => this.#backend.put(key, this.#room.yielding(leftOpen), options));
    } catch (error) {
      // A sender that is cut off in the middle sees a broken connection, and not the refusal.
      if (error instanceof NoRoom) for await (const _ of leftOpen);
      throw error;
    } finally {
      await chunks.return?.();
    }
  }

  /** Only where it `canAppend`. */
  appendBulk(key: string, text: string, options: PutOptions): Promise<void> {
    return this.#bulk(options, async () => this.#backend.append?.(key, text));
  }

  remove(key: string): Promise<void> {
    return this.#turns.take(key, async () => {
      await this.#backend.remove(key);
      this.#held.delete(key);
    });
  }

  async makeFolder(folder: string): Promise<void> {
    try {
      await this.#room.forSmall(() => this.#backend.makeFolder(folder));
    } catch (error) {
      if (!(error instanceof StoreFull)) throw error;
      this.#heldFolders.add(folder);
    }
  }

  async removeFolder(folder: string): Promise<void> {
    for (const held of [this.#held, this.#heldFolders]) {
      for (const key of held.keys()) if (isAtOrBelow(key, folder)) held.delete(key);
    }
    await this.#backend.removeFolder(folder);
  }

  /** Stores what waits in memory. Throws `StoreFull` when there is still no room. */
  async flush(): Promise<void> {
    for (const key of [...this.#held.keys()]) {
      await this.#turns.take(key, async () => {
        const held = this.#held.get(key);
        if (!held) return;
        await this.#makeHeldFolders(held.options);
        await this.put(key, held.bytes, held.options).catch(ifMissing(undefined));
        this.#held.delete(key);
      });
    }
  }

  #bulk(options: PutOptions, write: () => Promise<void>): Promise<void> {
    return this.#room.forBulk(async () => {
      await this.#makeHeldFolders(options);
      await write();
    });
  }

  async #makeHeldFolders({ within }: PutOptions): Promise<void> {
    for (const folder of this.#heldFolders) {
      if (within === undefined || !isAtOrBelow(folder, within)) continue;
      await this.#backend.makeFolder(folder);
      this.#heldFolders.delete(folder);
    }
  }

  #heldBelow(folder: string): BlobFacts[] {
    return [...this.#held]
      .filter(([key]) => key.startsWith(startOf(folder)))
      .map(([key, { bytes, writtenAt }]) => ({ key, size: bytes.length, writtenAt }))
      .sort((a, b) => (a.key < b.key ? -1 : 1));
  }

  #retryLater(err: unknown): void {
    if (this.#retry) return;
    this.#log?.error({ err, files: this.#held.size }, "Storage is full. State waits in memory, and a restart loses it");
    const retry = async () => {
      await this.#room.recover();
      this.#retry = undefined;
      await this.flush();
    };
    const onFailure = (error: unknown) => {
      this.#retry = undefined;
      this.#retryLater(error);
    };
    this.#retry = setTimeout(() => retry().catch(onFailure), retryMs).unref();
  }
}
