import { createInterface } from "node:readline";
import { Agent, type Dispatcher, request } from "undici";

const requestTimeoutMs = 30_000;

export interface KubeAccess {
  server: string;
  tls?: { ca?: Buffer; cert?: Buffer; key?: Buffer };
  /** Asked for on each call, because a service account's token is rotated under a running pod. */
  token?(): Promise<string>;
}

export class KubeError extends Error {
  readonly code: number;
  readonly reason: string | undefined;

  constructor(code: number, message: string, reason?: string) {
    super(message);
    this.code = code;
    this.reason = reason;
  }
}

export const hasCode = (error: unknown, ...codes: number[]): error is KubeError =>
  error instanceof KubeError && codes.includes(error.code);

/**
 * Plain JSON over one pool of connections. The library's typed clients open a connection for each call and drop
 * fields on the way out, among them a NetworkPolicy's `from`, without which a rule admits everyone.
 */
export class KubeClient {
  /** The code is 0 when no answer came. */
  onRequest = (_: { method: string; code: number }) => {};
  readonly #access: KubeAccess;
  readonly #dispatcher: Dispatcher;

  constructor(access: KubeAccess) {
    this.#access = access;
    this.#dispatcher = new Agent({ connect: access.tls });
  }

  get<T>(path: string): Promise<T> {
    return this.#json("GET", path);
  }

  find<T>(path: string): Promise<T | undefined> {
    return this.get<T>(path).catch(ifNotFound);
  }

  async list<T>(path: string, query: Record<string, string> = {}): Promise<T[]> {
    return (await this.get<{ items: T[] }>(`${path}?${new URLSearchParams(query)}`)).items;
  }

  /** Leaves an object that already exists as it is. */
  async ensure(collection: string, object: object): Promise<void> {
    await this.#json("POST", collection, object).catch((error) => {
      // A quota that could not be counted also gives 409, and then nothing was made.
      if (!hasCode(error, 409) || error.reason === "Conflict") throw error;
    });
  }

  replace<T>(path: string, object: T): Promise<T> {
    return this.#json("PUT", path, object);
  }

  mergePatch<T>(path: string, patch: object): Promise<T> {
    return this.#json("PATCH", path, patch, "application/merge-patch+json");
  }

  jsonPatch<T>(path: string, operations: object[]): Promise<T> {
    return this.#json("PATCH", path, operations, "application/json-patch+json");
  }

  /** With a uid, it fails rather than remove another object of the same name. */
  async remove(path: string, uid?: string): Promise<void> {
    await this.#json("DELETE", path, uid && { preconditions: { uid } }).catch(ifNotFound);
  }

  /** The JSON lines of a long response. It fails once the server has been silent for `idleMs`. */
  async *stream<T>(path: string, signal: AbortSignal, idleMs: number): AsyncGenerator<T> {
    const body = await this.#send("GET", path, { signal, bodyTimeout: idleMs });
    const lines = createInterface({ input: body });
    try {
      for await (const line of lines) yield JSON.parse(line) as T;
    } finally {
      // Destroying an unfinished body is an error, which an open interface would throw with nobody to catch it.
      lines.close();
      body.on("error", () => {}).destroy();
    }
  }

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }

  async #json<T>(method: string, path: string, object?: unknown, type?: string): Promise<T> {
    const body = object === undefined ? undefined : JSON.stringify(object);
    return (await (await this.#send(method, path, { body }, type)).json()) as T;
  }

  async #send(
    method: string,
    path: string,
    options: { body?: string; signal?: AbortSignal; bodyTimeout?: number },
    type = "application/json",
  ) {
    const token = await this.#access.token?.();
    const { statusCode, body } = await request(this.#access.server + path, {
      method,
      headers: {
        authorization: token && `Bearer ${token}`,
        accept: "application/json",
        "content-type": type,
        "user-agent": "trialrun",
      },
      dispatcher: this.#dispatcher,
      headersTimeout: requestTimeoutMs,
      bodyTimeout: requestTimeoutMs,
      ...options,
    }).catch((error) => {
      this.onRequest({ method, code: 0 });
      throw error;
    });
    this.onRequest({ method, code: statusCode });
    if (statusCode < 300) return body;
    const status = (await body.json().catch(() => ({}))) as { message?: string; reason?: string };
    throw new KubeError(statusCode, status.message ?? `${method} ${path} answered ${statusCode}`, status.reason);
  }
}

function ifNotFound(error: unknown): undefined {
  if (hasCode(error, 404)) return undefined;
  throw error;
}
