import { type IncomingHttpHeaders, type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import { buffer } from "node:stream/consumers";
import { errorReply, type Incoming, Refusal, type Reply } from "./exchange.ts";
import { serveGraphql } from "./graphql-api.ts";
import { serveRestApi } from "./rest-api.ts";
import type { Site } from "./site.ts";
import { serveGit } from "./smart-http.ts";

export const apiPrefix = "/api/v3";

export interface RecordedRequest {
  kind: "rest" | "graphql" | "git";
  method: string;
  /** Still percent-encoded, and without `/api/v3`. */
  path: string;
  query: Record<string, string>;
  headers: IncomingHttpHeaders;
  /** The JSON body of a REST request. */
  body?: unknown;
  /** Set once the request is answered. */
  status?: number;
}

/** A string is looked for in "METHOD /path", and a pattern is tried on it. */
export type RequestMatcher = string | RegExp | ((request: RecordedRequest) => boolean);

export interface FailureOptions {
  times?: number;
  headers?: Record<string, string>;
  /** The request is carried out all the same. */
  afterActing?: boolean;
}

const servers = { rest: serveRestApi, graphql: serveGraphql, git: serveGit };

/** Records each request, and fails it on demand or hands it to git or the API. */
export class FrontDoor {
  readonly requests: RecordedRequest[] = [];
  readonly violations: string[] = [];
  readonly #plannedFailures: ({ matcher: RequestMatcher; status: number; times: number } & FailureOptions)[] = [];
  readonly #site: Site;

  constructor(site: Site) {
    this.#site = site;
  }

  failNext(matcher: RequestMatcher, status: number, options: FailureOptions = {}): void {
    this.#plannedFailures.push({ matcher, status, times: 1, ...options });
  }

  async handle(message: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = "GET", headers } = message;
    const { pathname, searchParams: query } = new URL(message.url ?? "/", this.#site.url);
    const kind = pathname.startsWith(`${apiPrefix}/`) ? "rest" : pathname === "/api/graphql" ? "graphql" : "git";
    const path = kind === "rest" ? pathname.slice(apiPrefix.length) : pathname;
    const body = await buffer(message);

    const recorded: RecordedRequest = { kind, method, path, query: Object.fromEntries(query), headers };
    if (kind === "rest") recorded.body = jsonOrUndefined(body);
    this.requests.push(recorded);

    const recordViolation = (problem: string) => this.violations.push(`${method} ${path}: ${problem}`);
    const reply = await this.#answer(recorded, { method, path, query, headers, body, recordViolation });
    recorded.status = reply.status;
    send(response, reply);
  }

  async #answer(recorded: RecordedRequest, request: Incoming): Promise<Reply> {
    try {
      const failure = this.#plannedFailures.find(({ matcher, times }) => times > 0 && matches(matcher, recorded));
      const serve = () => servers[recorded.kind](this.#site, request);
      if (!failure) return await serve();
      failure.times--;
      if (failure.afterActing) await serve();
      return { ...errorReply(failure.status, STATUS_CODES[failure.status] ?? "Error"), headers: failure.headers };
    } catch (error) {
      const problem = error instanceof Refusal ? error.message : `the stand-in failed: ${error}`;
      if (problem) request.recordViolation(problem);
      return error instanceof Refusal ? error.reply : errorReply(500, "Server Error");
    }
  }
}

function matches(matcher: RequestMatcher, request: RecordedRequest): boolean {
  if (typeof matcher === "function") return matcher(request);
  const line = `${request.method} ${request.path}`;
  return typeof matcher === "string" ? line.includes(matcher) : line.search(matcher) >= 0;
}

function jsonOrUndefined(body: Buffer): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    return undefined;
  }
}

function send(response: ServerResponse, { status, headers = {}, json, body }: Reply): void {
  response.setHeader("content-type", `${json === undefined ? "text/plain" : "application/json"}; charset=utf-8`);
  response.writeHead(status, headers).end(json === undefined ? body : JSON.stringify(json));
}
