import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { type Dispatcher, request } from "undici";
import { imageFactsSchema, pushedSchema } from "../crds/image.ts";
import { emptyReport, type Report } from "../crds/report.ts";
import {
  type LogEntry,
  maxBodyBytes,
  operatorOutageMs,
  type Plan,
  type Progress,
  planSchema,
  refusalSchema,
  runApiRoutes,
  type SideRequest,
  type SideState,
  sideStateSchema,
} from "../crds/run-api.ts";
import { RunError } from "../crds/verdict.ts";
import { formatBytes } from "../lib/bytes.ts";
import { messageOf } from "../lib/text.ts";
import type { Remote } from "./project/cluster-sources.ts";
import type { BuildCache, Images } from "./sandbox/sandbox.ts";

export class RunApiClient {
  readonly gitRemote: Remote;
  readonly modelRelay: { baseUrl: string; key: string };
  readonly #url: string;
  readonly #token: string;

  constructor(url: string, token: string) {
    this.gitRemote = { url: `${url}${runApiRoutes.git}`, token };
    this.modelRelay = { baseUrl: `${url}${runApiRoutes.model}`, key: token };
    this.#url = url;
    this.#token = token;
  }

  readonly images: Images = {
    describe: async (reference) => {
      const text = await this.#call("GET", `${runApiRoutes.images}?${new URLSearchParams({ reference })}`).catch(
        (error) => (error instanceof RunError && error.reason === "ImageNeverCame" ? undefined : Promise.reject(error)),
      );
      return text === undefined ? undefined : imageFactsSchema.parse(JSON.parse(text));
    },
    blob: (reference, blob) =>
      this.#stream("GET", `${runApiRoutes.images}?${new URLSearchParams({ reference, blob })}`),
    pushBlob: async ({ digest, size }, content) => {
      (await this.#stream("PUT", `${runApiRoutes.built}/${digest}?size=${size}`, content)).resume();
    },
    push: async (image) =>
      pushedSchema.parse(JSON.parse(await this.#call("POST", runApiRoutes.built, JSON.stringify(image)))).reference ??
      "",
    findBuilt: async (cacheKey) =>
      pushedSchema.parse(JSON.parse(await this.#call("GET", `${runApiRoutes.built}?cacheKey=${cacheKey}`))).reference,
  };

  readonly cache: BuildCache = {
    isRemote: true,
    get: (key) => this.#stream("GET", `${runApiRoutes.cache}/${key}`).catch(() => undefined),
    put: (key, content) =>
      this.#stream("PUT", `${runApiRoutes.cache}/${key}`, content).then(
        (reply) => void reply.resume(),
        () => void content.destroy(),
      ),
  };

  upload(): Promise<Readable> {
    return this.#stream("GET", runApiRoutes.upload);
  }

  async addToLog(entries: LogEntry[]): Promise<void> {
    await this.#call("POST", runApiRoutes.log, JSON.stringify(entries));
  }

  async plan(): Promise<Plan> {
    return planSchema.parse(JSON.parse(await this.#call("GET", runApiRoutes.plan)));
  }

  /** What Jaeger has of one of the plan's services. */
  traces(service: string): Promise<string> {
    return this.#call("GET", `${runApiRoutes.telemetry}?${new URLSearchParams({ service })}`);
  }

  async requestSide(name: string, side: SideRequest): Promise<SideState> {
    return sideStateSchema.parse(
      JSON.parse(await this.#call("PUT", `${runApiRoutes.sides}/${name}`, JSON.stringify(side))),
    );
  }

  async sideState(name: string): Promise<SideState> {
    return sideStateSchema.parse(JSON.parse(await this.#call("GET", `${runApiRoutes.sides}/${name}`)));
  }

  /** Answers once the side is ready or has failed, and at the latest after some seconds. */
  async awaitSide(name: string, signal: AbortSignal): Promise<SideState> {
    const text = await this.#call("GET", `${runApiRoutes.sides}/${name}?wait=true`, undefined, signal);
    return sideStateSchema.parse(JSON.parse(text));
  }

  async removeSide(name: string): Promise<void> {
    await this.#call("DELETE", `${runApiRoutes.sides}/${name}`);
  }

  async putProgress(progress: Progress): Promise<void> {
    await this.#call("PUT", runApiRoutes.progress, JSON.stringify(progress));
  }

  async putEvidence(path: string, content: Buffer): Promise<void> {
    await this.#call("PUT", `${runApiRoutes.evidence}/${path}`, content);
  }

  /** One that is too large gives way to an error that says so: the operator would refuse it at each attempt. */
  async putReport(report: Report): Promise<void> {
    const whole = JSON.stringify(report);
    const { head, base, verdict } = report;
    const excess = `The verdict was ${verdict}, but the report is larger than the limit of ${formatBytes(maxBodyBytes.report)}. trialrun run without --cluster has no such limit.`;
    const fits = Buffer.byteLength(whole) <= maxBodyBytes.report;
    await this.#call(
      "PUT",
      runApiRoutes.report,
      fits ? whole : JSON.stringify(emptyReport("ResourcesNotAllowed", excess, { head, base })),
    );
  }

  /** For bodies that are too large to hold, and so cannot be sent again. */
  async #stream(method: Dispatcher.HttpMethod, path: string, body?: Readable): Promise<Readable> {
    const headers = { authorization: `Bearer ${this.#token}` };
    const reply = await request(`${this.#url}${path}`, { method, headers, body }).catch((error) => {
      throw new RunError("SandboxLost", `The operator does not answer: ${messageOf(error)}`);
    });
    if (reply.statusCode < 300) return reply.body;
    const text = await reply.body.text();
    throw reply.statusCode < 500
      ? refusalOf(reply.statusCode, text)
      : new RunError("SandboxLost", `The operator failed: ${text}`);
  }

  /** Every call can safely be made twice. */
  async #call(
    method: Dispatcher.HttpMethod,
    path: string,
    body?: string | Buffer,
    signal?: AbortSignal,
  ): Promise<string> {
    const deadline = Date.now() + operatorOutageMs;
    const type = typeof body === "string" ? "application/json" : "application/octet-stream";
    const headers = { authorization: `Bearer ${this.#token}`, ...(body === undefined ? {} : { "content-type": type }) };
    for (let pauseMs = 100; ; pauseMs = Math.min(pauseMs * 2, 2000)) {
      const { status, text } = await request(`${this.#url}${path}`, {
        method,
        headers,
        body,
        signal,
        headersTimeout: method === "POST" ? operatorOutageMs : 30_000,
      })
        .then(async (reply) => ({ status: reply.statusCode, text: await reply.body.text() }))
        .catch((error) => ({ status: 503, text: messageOf(error) }));
      signal?.throwIfAborted();
      if (status < 300) return text;
      if (status < 500) throw refusalOf(status, text);
      if (Date.now() > deadline) throw new RunError("SandboxLost", `The operator does not answer: ${text}`);
      await sleep(pauseMs);
    }
  }
}

/** It is over a limit, or the operator's storage is full. */
export class NotKept extends RunError {}

function refusalOf(status: number, text: string): RunError {
  try {
    const { reason = "InternalError", message } = refusalSchema.parse(JSON.parse(text));
    return new (status === 413 ? NotKept : RunError)(reason, message);
  } catch {
    return new RunError("InternalError", `The operator answered ${status}: ${text}`);
  }
}
