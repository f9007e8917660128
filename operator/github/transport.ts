import { LRUCache } from "lru-cache";
import { Postponed } from "../queue/backoff.ts";
import { GitHubRefusal } from "./errors.ts";

const requestTimeoutMs = 20_000;
const maxCachedBytes = 48 * 1024 * 1024;
/** What GitHub asks for when a limit names no time. */
const defaultWaitMs = 60_000;
const longestWaitMs = 3_600_000;

/** On whose behalf a request goes out. */
export interface Caller {
  /** Callers with the same account share a rate limit. */
  account: string;
  /** It is postponed while less than half of that limit is left. */
  canWait?: boolean;
  token(): Promise<string | undefined>;
  /** GitHub no longer takes this token. Says whether there will be another. */
  forget?(): boolean;
}

interface Cached {
  etag: string;
  body: Uint8Array<ArrayBuffer>;
  headers: Record<string, string>;
}

/** Every request to GitHub's API passes through here, for its token, its ETag and the rate limit. */
export class Transport {
  readonly #origin: string;
  readonly #now: () => number;
  readonly #limitedUntil = new Map<string, number>();
  readonly #scarceUntil = new Map<string, number>();
  readonly #cache = new LRUCache<string, Cached>({
    maxSize: maxCachedBytes,
    sizeCalculation: ({ body }) => body.length + 1000,
  });

  constructor(apiUrl: string, now: () => number) {
    this.#origin = new URL(apiUrl).origin;
    this.#now = now;
  }

  async fetch(caller: Caller, url: string, init: RequestInit): Promise<Response> {
    // A reply's `Link` header decides where the next page is.
    if (new URL(url).origin !== this.#origin) throw new GitHubRefusal(400, `GitHub pointed to ${new URL(url).origin}.`);
    // Without a token the limit is far lower, and it is not the account's.
    const account = (await caller.token()) ? `@${caller.account}` : "nobody";
    this.#assertNotLimited(account);
    const scarceMs = caller.canWait ? (this.#scarceUntil.get(account) ?? 0) - this.#now() : 0;
    if (scarceMs > 0) throw new Postponed("The rest of GitHub's rate limit is left to runs.", scarceMs);
    const cached = init.method === "GET" ? this.#cache.get(url) : undefined;
    let response = await send(caller, url, init, cached);
    if (response.status === 401 && caller.forget?.()) {
      await response.body?.cancel();
      response = await send(caller, url, init, cached);
    }
    this.#noteScarcity(account, response.headers);
    if (response.status === 304 && cached) return new Response(cached.body, { headers: cached.headers });
    if (response.status >= 300 && response.status < 400) {
      throw new GitHubRefusal(response.status, "The repository has moved. Name it by its new address.");
    }

    const body = new Uint8Array(await response.arrayBuffer());
    const waitMs = this.#waitAskedBy(response, body);
    if (waitMs !== undefined) {
      this.#limitedUntil.set(account, this.#now() + Math.min(Math.max(waitMs, 1000), longestWaitMs));
      this.#assertNotLimited(account);
    }
    const etag = response.headers.get("etag");
    if (etag && init.method === "GET" && response.status === 200 && !isFullLastPage(url, response, body)) {
      const headers = Object.fromEntries([...response.headers].filter(([name]) => /^(content-type|link)$/.test(name)));
      this.#cache.set(url, { etag, body, headers });
    }
    return new Response(body.length > 0 ? body : null, response);
  }

  /** Asking while limited can get an account banned. The message has no time in it, so status stays as it is. */
  #assertNotLimited(account: string): void {
    const waitMs = (this.#limitedUntil.get(account) ?? 0) - this.#now();
    if (waitMs > 0) throw new Postponed("GitHub's rate limit is reached.", waitMs);
  }

  #noteScarcity(account: string, headers: Headers): void {
    const count = (name: string) => Number(headers.get(`x-ratelimit-${name}`));
    if (headers.get("x-ratelimit-resource") === "graphql" || count("remaining") >= count("limit") / 2) return;
    this.#scarceUntil.set(account, Math.min(count("reset") * 1000, this.#now() + longestWaitMs));
  }

  #waitAskedBy({ status, headers }: Response, body: Uint8Array): number | undefined {
    if (status === 422 && /too quickly|spammed/.test(Buffer.from(body).toString())) return defaultWaitMs;
    if (status !== 403 && status !== 429) return undefined;
    if (headers.has("retry-after")) return Number(headers.get("retry-after")) * 1000 || defaultWaitMs;
    if (headers.get("x-ratelimit-remaining") === "0") {
      return Number(headers.get("x-ratelimit-reset")) * 1000 - this.#now() || defaultWaitMs;
    }
    return status === 429 || /rate limit/i.test(Buffer.from(body).toString()) ? defaultWaitMs : undefined;
  }
}

/** An ETag covers only the body, so a 304 for such a page would hide that another has come after it. */
function isFullLastPage(url: string, { headers }: Response, body: Uint8Array): boolean {
  const size = new URL(url).searchParams.get("per_page");
  if (!size || headers.get("link")?.includes('rel="next"')) return false;
  return (JSON.parse(Buffer.from(body).toString()) as unknown[]).length >= Number(size);
}

async function send(caller: Caller, url: string, init: RequestInit, cached: Cached | undefined): Promise<Response> {
  const headers = new Headers(init.headers);
  const token = await caller.token();
  if (token) headers.set("authorization", `Bearer ${token}`);
  if (cached) headers.set("if-none-match", cached.etag);
  return fetch(url, { ...init, headers, redirect: "manual", signal: AbortSignal.timeout(requestTimeoutMs) });
}
