import { setTimeout as sleep } from "node:timers/promises";
import { type Backoff, delayAfter } from "../backoff.ts";
import { hasCode, type KubeClient, KubeError } from "./client.ts";

export interface WatchOptions<T> {
  path: string;
  labelSelector?: string;
  /** Called for each object that is listed, added, changed or deleted. */
  onObject(object: T): void;
  onError(error: unknown): void;
  signal: AbortSignal;
  backoff?: Backoff;
  timeoutSeconds?: number;
}

type Versioned = { metadata: { resourceVersion: string } };
type WatchEvent<T> =
  | { type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK"; object: T & Versioned }
  | { type: "ERROR"; object: { code: number; message: string } };

const pageSize = "500";
const expired = 410;

/**
 * Lists, then watches, until `signal` aborts. After any error it lists again. It keeps no cache, so a deletion that
 * falls in such a gap goes unreported: whoever waits for one must also look again from time to time.
 */
export async function watch<T>(kube: KubeClient, options: WatchOptions<T>): Promise<void> {
  const { signal, backoff = { firstMs: 500, longestMs: 30_000 } } = options;
  let version: string | undefined;
  let failures = 0;
  while (!signal.aborted) {
    try {
      version ??= await list(kube, options);
      for await (version of follow(kube, version, options)) failures = 0;
    } catch (error) {
      if (signal.aborted) return;
      if (!hasCode(error, expired)) options.onError(error);
      version = undefined;
      failures += 1;
    }
    // Also after a clean end, so that a proxy that closes every watch at once causes no storm of requests.
    await sleep(delayAfter(Math.max(failures, 1), backoff), undefined, { signal }).catch(() => {});
  }
}

async function list<T>(kube: KubeClient, { path, labelSelector = "", onObject }: WatchOptions<T>): Promise<string> {
  let next = "";
  while (true) {
    const query = new URLSearchParams({ labelSelector, limit: pageSize, continue: next });
    const page = await kube.get<Versioned & { metadata: { continue?: string }; items: T[] }>(`${path}?${query}`);
    for (const object of page.items) onObject(object);
    if (!page.metadata.continue) return page.metadata.resourceVersion;
    next = page.metadata.continue;
  }
}

/** Yields each resource version that it has caught up with. */
async function* follow<T>(kube: KubeClient, resourceVersion: string, options: WatchOptions<T>) {
  const { path, labelSelector = "", timeoutSeconds = 120, signal } = options;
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
    if (event.type !== "BOOKMARK") options.onObject(event.object);
    yield event.object.metadata.resourceVersion;
  }
}
