import { pipeline, type Readable } from "node:stream";
import { connect as connectTls } from "node:tls";
import { constants, createBrotliDecompress, createUnzip } from "node:zlib";
import { Agent, type Dispatcher, errors } from "undici";
import { parseRequestLine, type RequestStep } from "../../crds/step.ts";
import { RunError } from "../../crds/verdict.ts";
import { messageOf } from "../../lib/text.ts";
import type { SideNetwork } from "../side/side.ts";
import { Identity } from "./identity.ts";
import type { Exchange, Performed, Reply } from "./observation.ts";
import { followsRedirects, payloadOf } from "./request.ts";

const maxBodyBytes = 4 * 1024 * 1024;
export const maxRedirects = 10;
/** An event stream never ends, so it is sampled. */
const streamSampleMs = 1000;

interface Outgoing {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body?: Buffer;
}

/** Performs `request:` steps. */
export class HttpDriver {
  readonly #side: SideNetwork;
  readonly #identity: Identity;
  readonly #agent: Agent;

  constructor(side: SideNetwork, identity: Identity) {
    this.#side = side;
    this.#identity = identity;
    this.#agent = new Agent({
      headersTimeout: 0,
      bodyTimeout: 0,
      // A connection for each request, so that a server closing an idle one is never taken for a fault.
      pipelining: 0,
      connect: ({ hostname, port, protocol }, done) => {
        const secure = protocol === "https:";
        side.connect(hostname, Number(port) || (secure ? 443 : 80)).then(
          (socket) => {
            if (!socket) return done(new Error("connection refused"), null);
            done(null, secure ? connectTls({ socket, servername: hostname, rejectUnauthorized: false }) : socket);
          },
          (error) => done(error, null),
        );
      },
    });
  }

  async perform(step: RequestStep, target: URL, deadlineMs: number): Promise<Performed> {
    const signal = AbortSignal.timeout(deadlineMs);
    const exchanges: Exchange[] = [];
    const identity = step.anonymous ? new Identity() : this.#identity;
    let outgoing = firstRequest(step, target);
    /** A redirect to another origin, which stands as the answer if nothing is served there. */
    let handOver: Reply | undefined;
    for (let redirects = 0; ; redirects += 1) {
      const startedAt = Date.now();
      const { method, url, body } = outgoing;
      const headers = { ...(await this.#sharedHeaders(url, identity)), ...outgoing.headers };
      const note = (result: Exchange["result"], reply?: Reply) =>
        exchanges.push({
          method,
          url: url.href,
          headers,
          body: body?.toString(),
          startedAt,
          durationMs: Date.now() - startedAt,
          result,
          reply,
        });
      let reply: Reply;
      try {
        reply = await this.#send({ ...outgoing, headers }, identity, signal);
      } catch (error) {
        if (error instanceof RunError) throw error;
        if (error instanceof errors.InvalidArgumentError)
          return { blocked: `The request cannot be sent: ${messageOf(error)}` };
        if (handOver && !signal.aborted) return { exchanges, replies: [handOver] };
        note(signal.aborted ? "unanswered" : "dropped");
        return { exchanges };
      }
      note(reply.status, reply);
      const next = followsRedirects(step) && redirects < maxRedirects && this.#redirect(outgoing, reply);
      if (!next) return { exchanges, replies: [reply] };
      handOver = next.url.origin === url.origin ? undefined : reply;
      outgoing = next;
    }
  }

  close(): Promise<void> {
    return this.#agent.destroy();
  }

  async #sharedHeaders(url: URL, identity: Identity): Promise<Record<string, string>> {
    const cookie = await identity.cookieHeader(url);
    const authorization = identity.authorization.get(url.origin);
    return {
      traceparent: this.#identity.traceparent,
      ...(cookie && { cookie }),
      ...(authorization && { authorization }),
    };
  }

  async #send({ method, url, headers, body }: Outgoing, identity: Identity, signal: AbortSignal): Promise<Reply> {
    const path = `${url.pathname}${url.search}`;
    const response = await this.#agent.request({ origin: url.origin, path, method, headers, body, signal });
    await identity.keepCookies(url, [response.headers["set-cookie"] ?? []].flat());
    return {
      status: response.statusCode,
      headers: Object.fromEntries(Object.entries(response.headers).map(([name, value]) => [name, `${value}`])),
      ...(await readBody(response, signal)),
    };
  }

  #redirect(from: Outgoing, { status, headers: { location } }: Reply): Outgoing | undefined {
    if (![301, 302, 303, 307, 308].includes(status) || !location || !URL.canParse(location, from.url)) return undefined;
    const url = new URL(location, from.url);
    if (!/^https?:$/.test(url.protocol) || !this.#side.isOwnHost(url.hostname)) return undefined;
    const { "content-type": _type, ...headers } = from.headers;
    return status >= 307 ? { ...from, url } : { method: from.method === "HEAD" ? "HEAD" : "GET", url, headers };
  }
}

function firstRequest(step: RequestStep, url: URL): Outgoing {
  const { type, body } = payloadOf(step);
  const written = Object.entries(step.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
  const headers = {
    accept: "*/*",
    "user-agent": "trialrun",
    ...(type && { "content-type": type }),
    ...Object.fromEntries(written),
  };
  return { method: parseRequestLine(step.request).method, url, headers, body };
}

function decoded(body: Readable, encoding: string): Readable {
  // Lenient about the end, since the reply to HEAD names an encoding and has no body.
  if (encoding === "br")
    return pipeline(body, createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH }), () => {});
  return /gzip|deflate/.test(encoding)
    ? pipeline(body, createUnzip({ finishFlush: constants.Z_SYNC_FLUSH }), () => {})
    : body;
}

/** A body that keeps coming is cut short. One that stalls until the deadline is no answer. */
async function readBody({ body, headers }: Dispatcher.ResponseData, deadline: AbortSignal) {
  const isEventStream = String(headers["content-type"]).startsWith("text/event-stream");
  const sampler = isEventStream ? setTimeout(() => body.destroy(), streamSampleMs) : undefined;
  const chunks: Buffer[] = [];
  let size = 0;
  let lastChunkAt = 0;
  let truncated = false;
  try {
    for await (const chunk of decoded(body, String(headers["content-encoding"]))) {
      chunks.push(chunk);
      size += chunk.length;
      lastChunkAt = Date.now();
      truncated = size > maxBodyBytes;
      if (truncated) break;
    }
  } catch (error) {
    const stillFlowing = deadline.aborted && chunks.length > 1 && Date.now() - lastChunkAt < 2 * streamSampleMs;
    if (!isEventStream && !stillFlowing) throw error;
    truncated = true;
  } finally {
    clearTimeout(sampler);
  }
  return { text: Buffer.concat(chunks).subarray(0, maxBodyBytes).toString(), truncated };
}
