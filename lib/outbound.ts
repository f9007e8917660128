import type { LookupAddress, LookupOptions } from "node:dns";
import { lookup } from "node:dns/promises";
import type { LookupFunction } from "node:net";
import { Agent, type Dispatcher, request } from "undici";
import { addressOf, isPublic } from "./addresses.ts";
import type { Proxying } from "./proxy.ts";
import { ProxyRouter } from "./proxy-router.ts";
import { messageOf } from "./text.ts";

export class DownloadRefused extends Error {}

export type OutboundOptions = Pick<Dispatcher.RequestOptions, "method" | "body" | "headersTimeout"> & {
  headers: Record<string, string>;
  /** Whether the URL may be, or resolve to, an address that is not public. */
  allowsPrivate: boolean;
};
type Call = Omit<OutboundOptions, "allowsPrivate">;
type Reply = Dispatcher.ResponseData;

/** Requests to URLs that a branch may have chosen. It follows no redirect. */
export class Outbound {
  readonly #proxying: Proxying | undefined;
  readonly #anywhere: Dispatcher;
  // Checking inside the connection's own lookup leaves no gap in which the name could change its address.
  readonly #publicOnly = new Agent({ connect: { lookup: lookupPublic } });
  // Outside a tunnel, a proxy would put the address in place of the Host header.
  readonly #byAddress: Dispatcher;

  constructor(proxying?: Proxying) {
    this.#proxying = proxying;
    this.#anywhere = new ProxyRouter(proxying);
    this.#byAddress = new ProxyRouter(proxying, { alwaysTunnels: true });
  }

  async request(url: URL, { allowsPrivate, ...call }: OutboundOptions): Promise<Reply> {
    if (!/^https?:$/.test(url.protocol)) throw new DownloadRefused(`${url.protocol} is not HTTP`);
    const address = addressOf(url);
    if (!allowsPrivate && address && !isPublic(address)) throw privateAddress(url.hostname);
    if (allowsPrivate || address) return send(url, call, this.#anywhere);
    if (!this.#proxying?.serverFor(url)) return send(url, call, this.#publicOnly);
    return this.#proxying.refusesPrivateAddresses ? this.#sendName(url, call) : this.#sendAddress(url, call);
  }

  async close(): Promise<void> {
    await Promise.all([this.#anywhere, this.#publicOnly, this.#byAddress].map((agent) => agent.destroy()));
  }

  /** Leaves resolving the name to the proxy, but first refuses one that resolves to a private address here. */
  async #sendName(url: URL, call: Call): Promise<Reply> {
    await publicAddresses(url.hostname).catch((error) => {
      if (error instanceof DownloadRefused) throw error;
    });
    return send(url, call, this.#anywhere);
  }

  /** The proxy is asked for the very address that was checked, since the name could give it another. */
  async #sendAddress(url: URL, call: Call): Promise<Reply> {
    const advice = "For a proxy that goes by names, set the Helm value proxy.refusesPrivateAddresses, or list the host";
    const [{ address, family }] = await publicAddresses(url.hostname, { order: "ipv4first" }).catch((error) => {
      if (error instanceof DownloadRefused) throw error;
      throw new DownloadRefused(`${url.hostname} has no address that can be checked. ${advice}`);
    });
    const checked = Object.assign(new URL(url), { hostname: family === 6 ? `[${address}]` : address });
    return send(checked, { ...call, headers: { ...call.headers, host: url.host } }, this.#byAddress).catch((error) => {
      throw new Error(`${messageOf(error)}, the address of ${url.hostname}. ${advice}`);
    });
  }
}

const send = ({ origin, pathname, search }: URL, call: Call, dispatcher: Dispatcher) =>
  request(`${origin}${pathname}${search}`, { ...call, dispatcher });

const privateAddress = (host: string) =>
  new DownloadRefused(`${host} is a private address, which only the administrator can allow`);

async function publicAddresses(
  name: string,
  options: LookupOptions = {},
): Promise<[LookupAddress, ...LookupAddress[]]> {
  const [first, ...others] = await lookup(name, { ...options, all: true });
  if (!first || ![first, ...others].every(({ address }) => isPublic(address))) throw privateAddress(name);
  return [first, ...others];
}

const lookupPublic: LookupFunction = (hostname, options, callback) => {
  publicAddresses(hostname, options).then(
    (all) => (options.all ? callback(null, all) : callback(null, all[0].address, all[0].family)),
    (error) => callback(error, []),
  );
};
