import { setTimeout as sleep } from "node:timers/promises";
import { type Backoff, delayAfter } from "../queue/backoff.ts";
import { hasCode, type KubeClient, KubeError } from "./client.ts";

export interface Identity {
  name: string;
  namespace?: string;
  uid: string;
  resourceVersion: string;
}

export interface WatchOptions<T> {
  path: string;
  labelSelector?: string;
  /** Called once for each version of an object that is seen. */
  onObject(object: T): void;
  /** Also for a deletion that fell between two watches. It comes before any object that has taken the same name. */
  onGone?(identity: Identity): void;
  /** After each complete list. */
  onListed?(): void;
  onError(error: unknown): void;
  signal: AbortSignal;
  backoff?: Backoff;
  timeoutSeconds?: number;
}

type Listed<T> = T & { metadata: Identity };
type WatchEvent<T> =
  | { type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK"; object: Listed<T> }
  | { type: "ERROR"; object: { code: number; message: string } };

/** Small, since a page is held whole, and a finished run may have 100 kB. */
const pageSize = "200";
const expired = 410;

/** Lists, then watches, until `signal` aborts. After any error it lists again, and tells only what is new. */
export async function watch<T>(kube: KubeClient, options: WatchOptions<T>): Promise<void> {
  const { signal, backoff = { firstMs: 500, longestMs: 15_000 } } = options;
  const known = new Known(options);
  let version: string | undefined;
  let failures = 0;
  while (!signal.aborted) {
    const startedAt = performance.now();
    try {
      version ??= await list(kube, known, options);
      for await (version of follow(kube, version, known, options)) failures = 0;
    } catch (error) {
      if (signal.aborted) return;
      if (!hasCode(error, expired)) options.onError(error);
      version = undefined;
      failures += 1;
    }
    // A proxy that closes every watch at once must cause no storm of requests. One that has run its time goes right on.
    const pauseMs = failures > 0 ? delayAfter(failures, backoff) : startedAt + backoff.firstMs - performance.now();
    if (pauseMs > 0) await sleep(pauseMs, undefined, { signal }).catch(() => {});
  }
}

const keyOf = ({ namespace, name }: Identity) => `${namespace}/${name}`;

/** Which objects the caller has been told of. */
class Known<T> {
  readonly #identities = new Map<string, Identity>();
  readonly #options: WatchOptions<T>;

  constructor(options: WatchOptions<T>) {
    this.#options = options;
  }

  keys(): Set<string> {
    return new Set(this.#identities.keys());
  }

  see(object: Listed<T>): void {
    const { name, namespace, uid, resourceVersion } = object.metadata;
    const key = keyOf(object.metadata);
    const before = this.#identities.get(key);
    if (before?.resourceVersion === resourceVersion) return;
    if (before?.uid !== uid) this.forget(key);
    this.#identities.set(key, { name, namespace, uid, resourceVersion });
    this.#options.onObject(object);
  }

  forget(key: string): void {
    const identity = this.#identities.get(key);
    this.#identities.delete(key);
    if (identity) this.#options.onGone?.(identity);
  }
}

async function list<T>(kube: KubeClient, known: Known<T>, options: WatchOptions<T>): Promise<string> {
  const { path, labelSelector = "" } = options;
  const missing = known.keys();
  let next = "";
  while (true) {
    const query = new URLSearchParams({ labelSelector, limit: pageSize, continue: next });
    type Page = { metadata: { resourceVersion: string; continue?: string }; items: Listed<T>[] };
    const { metadata, items } = await kube.get<Page>(`${path}?${query}`);
    for (const object of items) {
      missing.delete(keyOf(object.metadata));
      known.see(object);
    }
    next = metadata.continue ?? "";
    if (next) continue;
    for (const key of missing) known.forget(key);
    options.onListed?.();
    return metadata.resourceVersion;
  }
}

/** Yields each resource version that it has caught up with. */
async function* follow<T>(kube: KubeClient, resourceVersion: string, known: Known<T>, options: WatchOptions<T>) {
  const { path, labelSelector = "", timeoutSeconds = 60, signal } = options;
  const query = new URLSearchParams({
    watch: "true",
    allowWatchBookmarks: "true",
    labelSelector,
    resourceVersion,
    timeoutSeconds: String(timeoutSeconds),
  });
  // The server ends the watch at its timeout, so a longer silence means that the connection is dead.
  for await (const event of kube.stream<WatchEvent<T>>(`${path}?${query}`, signal, timeoutSeconds * 1250)) {
    if (event.type === "ERROR") throw new KubeError(event.object.code, event.object.message);
    if (event.type === "DELETED") known.forget(keyOf(event.object.metadata));
    else if (event.type !== "BOOKMARK") known.see(event.object);
    yield event.object.metadata.resourceVersion;
  }
}
