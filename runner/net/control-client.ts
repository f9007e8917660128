import { request as httpRequest } from "node:http";
import type { Socket } from "node:net";
import type { Readable } from "node:stream";
import { Agent, type Dispatcher } from "undici";
import type { z } from "zod";
import { RunError } from "../../crds/verdict.ts";
import { type Endpoint, httpOrigin, openTunnel } from "../../lib/sockets.ts";
import { messageOf, shorten } from "../../lib/text.ts";

const maxReplyBytes = 32 * 1024 * 1024;

/** Gives the error for a server that has stopped answering. */
export type OnLoss = (message: string, cause?: unknown) => Promise<Error>;

const sandboxLost: OnLoss = async (message, cause) => new RunError("SandboxLost", message, { cause });

/**
 * Calls a supervisor or the gateway. Both stand next to branch code, so replies are bounded and validated.
 * When one stops answering, that says nothing about the change: the sandbox is lost.
 */
export class ControlClient {
  readonly #name: string;
  readonly #endpoint: Endpoint;
  readonly #headers: Record<string, string>;
  readonly #agent: Agent;
  readonly #signal: AbortSignal;
  readonly #onLoss: OnLoss;

  constructor(name: string, endpoint: Endpoint, token: string, signal: AbortSignal, onLoss = sandboxLost) {
    this.#name = name;
    this.#endpoint = endpoint;
    this.#headers = { authorization: `Bearer ${token}` };
    this.#signal = signal;
    this.#onLoss = onLoss;
    this.#agent = new Agent({ maxResponseSize: maxReplyBytes, connect: "socketPath" in endpoint ? endpoint : {} });
  }

  async call<T>(method: Dispatcher.HttpMethod, path: string, reply: z.ZodType<T>, json?: unknown): Promise<T> {
    return this.send(method, path, reply, json === undefined ? null : JSON.stringify(json));
  }

  async send<T>(
    method: Dispatcher.HttpMethod,
    path: string,
    reply: z.ZodType<T>,
    body: Readable | Buffer | string | null,
  ) {
    const origin = "host" in this.#endpoint ? httpOrigin(this.#endpoint) : "http://localhost";
    // A signal of its own, so that the run's signal does not gather a listener for each call in flight.
    const signal = AbortSignal.any([this.#signal]);
    try {
      const response = await this.#agent.request({ origin, path, method, body, headers: this.#headers, signal });
      const text = await response.body.text();
      if (response.statusCode !== 200) throw new Error(`${method} ${path} gave ${response.statusCode}: ${text}`);
      return reply.parse(JSON.parse(text));
    } catch (error) {
      this.#signal.throwIfAborted();
      throw await this.#onLoss(`Lost ${this.#name}: ${shorten(messageOf(error), 300)}`, error);
    }
  }

  /** A reply with no bound, for a caller that passes it on to where there is one. */
  stream(path: string): Promise<Readable> {
    return new Promise((resolve, reject) => {
      const lost = (why: string) => this.#onLoss(`Lost ${this.#name}: ${why}`).then(reject, reject);
      httpRequest({ ...this.#endpoint, path, headers: this.#headers, agent: false }, (reply) =>
        reply.statusCode === 200 ? resolve(reply) : lost(`GET ${path} gave ${reply.destroy().statusCode}`),
      )
        .on("error", (error) => lost(messageOf(error)))
        .end();
    });
  }

  /** A connection through the server, or nothing when the server could not make it. */
  tunnel(target: string): Promise<Socket | undefined> {
    return openTunnel(this.#endpoint, this.#headers, target).catch(async (error) => {
      throw await this.#onLoss(`Lost ${this.#name}: ${messageOf(error)}`, error);
    });
  }

  close(): Promise<void> {
    return this.#agent.destroy();
  }
}
