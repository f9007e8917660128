import type { Socket } from "node:net";
import { z } from "zod";
import type { Mocks } from "../../crds/mock.ts";
import type { ControlClient } from "../net/control-client.ts";
import {
  type Call,
  type CdnOrder,
  callSchema,
  type DownloadGrant,
  type Mail,
  mailSchema,
  type Span,
  spanSchema,
} from "./protocol.ts";

const done = z.object({});

/** The gateway, as one side sees it. */
export class GatewayClient {
  readonly #control: ControlClient;
  readonly #side: string;
  #seq = 0;

  constructor(control: ControlClient, side: string) {
    this.#control = control;
    this.#side = side;
  }

  certificatePem(): Promise<string> {
    return this.#control.call("GET", "/authority", z.string());
  }

  /** A side that is removed leaves nothing to the next one of its name or at its addresses. */
  async forget(): Promise<void> {
    await this.#control.call("DELETE", `/sides/${this.#side}`, done);
  }

  setAddresses(addresses: Record<string, string>): Promise<void> {
    return this.#put("addresses", addresses);
  }

  setMocks(mocks: Mocks): Promise<void> {
    return this.#put("mocks", mocks);
  }

  setDecoys(names: string[]): Promise<void> {
    return this.#put("decoys", names);
  }

  openDownloads(grant: DownloadGrant): Promise<void> {
    return this.#put("downloads", grant);
  }

  shutDownloads(): Promise<void> {
    return this.#put("downloads", null);
  }

  /** For every side of the run. The downloads are recorded as this side's. */
  stockCdn(order: CdnOrder): Promise<void> {
    return this.#put("cdn", order);
  }

  /** The calls made since this was last asked. */
  async readCalls(): Promise<Call[]> {
    const calls = await this.#control.call("GET", `/sides/${this.#side}/calls?since=${this.#seq}`, z.array(callSchema));
    this.#seq = calls.at(-1)?.seq ?? this.#seq;
    return calls;
  }

  /** The mail that the side sent since this was last asked, or since its mocks were set. */
  readMail(): Promise<Mail[]> {
    return this.#control.call("DELETE", `/sides/${this.#side}/mails`, z.array(mailSchema));
  }

  /** The spans that the side's apps exported since this was last asked. */
  readSpans(): Promise<Span[]> {
    return this.#control.call("DELETE", `/sides/${this.#side}/spans`, z.array(spanSchema));
  }

  /** A connection on which the browser can speak HTTP or TLS to any outside host. */
  tunnel(): Promise<Socket | undefined> {
    return this.#control.tunnel(`${this.#side}:80`);
  }

  async #put(what: string, value: unknown): Promise<void> {
    await this.#control.call("PUT", `/sides/${this.#side}/${what}`, done, value);
  }
}
