import { type LookupAddress, lookup } from "node:dns";
import type { LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { Agent, type Dispatcher, request } from "undici";

export class DownloadRefused extends Error {}

export type OutboundOptions = Pick<Dispatcher.RequestOptions, "method" | "body" | "headersTimeout"> & {
  headers: Record<string, string>;
  /** Whether the URL may be, or resolve to, an address that is not public. */
  allowsPrivate: boolean;
};

/** Requests to URLs that a branch may have chosen. It follows no redirect. */
export class Outbound {
  readonly #anywhere = new Agent();
  // Checking inside the connection's own lookup leaves no gap in which the name could change its address.
  readonly #publicOnly = new Agent({ connect: { lookup: lookupPublic } });

  async request(url: URL, { allowsPrivate, ...options }: OutboundOptions): Promise<Dispatcher.ResponseData> {
    if (!/^https?:$/.test(url.protocol)) throw new DownloadRefused(`${url.protocol} is not HTTP`);
    const literal = url.hostname.replace(/^\[|\]$/g, "");
    if (!allowsPrivate && ipaddr.isValid(literal) && !isPublic(literal)) throw privateAddress(url.hostname);
    const dispatcher = allowsPrivate ? this.#anywhere : this.#publicOnly;
    return request(`${url.origin}${url.pathname}${url.search}`, { ...options, dispatcher });
  }

  async close(): Promise<void> {
    await Promise.all([this.#anywhere.destroy(), this.#publicOnly.destroy()]);
  }
}

const isPublic = (address: string) => ipaddr.process(address).range() === "unicast";

const privateAddress = (host: string) =>
  new DownloadRefused(`${host} is a private address, which only the administrator can allow`);

const lookupPublic: LookupFunction = (hostname, options, callback) => {
  lookup(hostname, { ...options, all: true }, (error, addresses: LookupAddress[]) => {
    if (error) return callback(error, []);
    const [first] = addresses;
    if (!first || !addresses.every(({ address }) => isPublic(address))) return callback(privateAddress(hostname), []);
    return options.all ? callback(null, addresses) : callback(null, first.address, first.family);
  });
};
