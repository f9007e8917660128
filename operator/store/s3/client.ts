import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { AwsV4Signer } from "aws4fetch";
import { type Dispatcher, request } from "undici";
import { messageOf, oneLine, shorten } from "../../../lib/text.ts";
import { delayAfter } from "../../queue/backoff.ts";
import { StoreFull, StoreUnavailable } from "../errors.ts";
import type { S3Settings } from "../settings.ts";
import type { S3Keys } from "./keys.ts";
import { parseXml, type Xml } from "./xml.ts";

const maxTries = 3;
const backoff = { firstMs: 200, longestMs: 1000 };

export interface Call {
  method: "GET" | "PUT" | "POST" | "DELETE";
  /** Without one, the call is about the bucket. */
  key?: string;
  query?: Record<string, string>;
  body?: Uint8Array;
  headers?: Record<string, string>;
}

type Reply = Dispatcher.ResponseData;

/** The server's own word that a call failed. */
class Refused extends Error {
  readonly status: number;
  readonly code: string;

  constructor(status: number, xml: Xml) {
    const [code = "", message] = [xml.text("Code"), xml.text("Message")];
    super(shorten(oneLine(`it answered ${status} ${code}${message ? `: ${message}` : ""}`), 300));
    this.status = status;
    this.code = code;
  }

  /** S3 has no quotas, so each server that has them says it in its own way. */
  get isFull(): boolean {
    return this.status === 507 || /quota|StorageFull/i.test(this.code);
  }

  get mayPass(): boolean {
    return !this.isFull && (this.status >= 500 || this.status === 429 || this.code === "RequestTimeout");
  }
}

/** Signed calls to one bucket, through the global dispatcher. It follows no redirect. */
export class S3Client {
  readonly bucket: string;
  readonly #base: string;
  readonly #region: string;
  readonly #keys: () => Promise<S3Keys>;
  readonly #silenceMs: number;

  constructor({ endpoint, bucket, region, pathStyle }: S3Settings, keys: () => Promise<S3Keys>, silenceMs = 8000) {
    const server = endpoint.replace(/\/+$/, "");
    this.bucket = bucket;
    this.#base = pathStyle ? `${server}/${bucket}` : server.replace("://", `://${bucket}.`);
    this.#region = region;
    this.#keys = keys;
    this.#silenceMs = silenceMs;
  }

  /** Resolves to nothing only when the server says that there is no such key. `take` is part of each try. */
  find<T>(call: Call, take: (reply: Reply) => T | Promise<T>): Promise<T | undefined> {
    return this.#retrying(call, () =>
      this.#once(call).then(take, (error) => (error.code === "NoSuchKey" ? undefined : Promise.reject(error))),
    );
  }

  /** Resolves to the ETag. */
  send(call: Call): Promise<string> {
    return this.#retrying(call, async () => {
      const { headers, body } = await this.#once(call);
      await body.dump();
      return String(headers.etag ?? "");
    });
  }

  /** A 200 may hold an error, or a proxy's page, so the answer must have the element `root`. */
  ask(call: Call, root: string): Promise<Xml> {
    return this.#retrying(call, async () => {
      const xml = parseXml(await bytesIn(await this.#once(call)));
      const [answer] = xml.all(root);
      if (answer) return answer;
      throw xml.text("Code") ? new Refused(500, xml) : new Error(`its answer is no ${root}`);
    });
  }

  failure({ method, key = "" }: Call, cause: unknown): StoreUnavailable {
    const detail = `(${method} /${key}): ${messageOf(cause)}`;
    return cause instanceof Refused && cause.isFull
      ? new StoreFull(`The bucket ${this.bucket} is full ${detail}`, { cause })
      : new StoreUnavailable(`The bucket ${this.bucket} is unavailable ${detail}`, { cause });
  }

  /** SeaweedFS has no word for a spent quota: it fails each write with a 500, and goes on answering reads. */
  async #diagnose(call: Call, cause: unknown): Promise<StoreUnavailable> {
    const isWrite = call.method === "PUT" || call.method === "POST";
    if (!isWrite || !(cause instanceof Refused) || cause.status !== 500) return this.failure(call, cause);
    const query = { "list-type": "2", prefix: call.key ?? "", "max-keys": "1" };
    return this.ask({ method: "GET", query }, "ListBucketResult").then(
      () =>
        new StoreFull(`The bucket ${this.bucket} takes no writes, and may be over its quota: ${cause.message}`, {
          cause,
        }),
      () => this.failure(call, cause),
    );
  }

  async #retrying<T>(call: Call, once: () => Promise<T>): Promise<T> {
    for (let tries = 1; ; tries += 1) {
      try {
        return await once();
      } catch (error) {
        if (error instanceof StoreUnavailable) throw error;
        if (tries === maxTries || (error instanceof Refused && !error.mayPass)) throw await this.#diagnose(call, error);
      }
      await sleep(delayAfter(tries, backoff));
    }
  }

  async #once({ method, key = "", query = {}, body, headers }: Call): Promise<Reply> {
    const path = key.split("/").map(encodeURIComponent).join("/");
    const search = Object.entries(query).map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
    const url = `${this.#base}/${path}${search.length > 0 ? "?" : ""}${search.join("&")}`;
    const digest = createHash("sha256").update(body ?? "");
    const signed = await new AwsV4Signer({
      ...(await this.#keys()),
      service: "s3",
      region: this.#region,
      method,
      url,
      headers: { ...headers, "x-amz-content-sha256": digest.digest("hex") },
    }).sign();
    const reply = await request(url, {
      method,
      body,
      headers: Object.fromEntries(signed.headers),
      headersTimeout: this.#silenceMs,
      bodyTimeout: this.#silenceMs,
    });
    // The range of an empty file cannot be met.
    if (reply.statusCode < 300 || reply.statusCode === 416) return reply;
    throw new Refused(reply.statusCode, parseXml(await bytesIn(reply)));
  }
}

export const bytesIn = async ({ body }: Reply): Promise<Buffer> => Buffer.from(await body.arrayBuffer());
