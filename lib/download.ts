import { type LookupAddress, lookup } from "node:dns";
import type { LookupFunction } from "node:net";
import { Readable } from "node:stream";
import ipaddr from "ipaddr.js";
import { Agent, request } from "undici";

export interface DownloadRequest {
  method: "GET" | "HEAD";
  url: URL;
  headers: Headers;
}

/** Never follows a redirect: the client does, so that each hop is checked like a first request. */
export type Download = (request: DownloadRequest) => Promise<Response>;

export interface DownloadPolicy {
  /** Whether `url` may be fetched although it is, or resolves to, an address that is not public. */
  allowsPrivate(url: URL): boolean;
  /** Counted over all downloads of one downloader. */
  maxBytes: number;
}

export class DownloadRefused extends Error {}

// Lists of what passes, so that no cookie or credential does, in either direction.
const requestHeaders = ["accept", "accept-encoding", "if-modified-since", "if-none-match", "range", "user-agent"];
const replyHeaders = [
  "accept-ranges",
  "cache-control",
  "content-encoding",
  "content-length",
  "content-range",
  "content-type",
  "etag",
  "last-modified",
  "location",
  "retry-after",
];

export const downloadRequestHeaders = (headers: Headers) => pick(requestHeaders, (name) => headers.get(name));

export function createDownloader(policy: DownloadPolicy): { download: Download; close(): Promise<void> } {
  const anywhere = new Agent();
  // Checking inside the connection's own lookup leaves no gap in which the name could change its address.
  const publicOnly = new Agent({ connect: { lookup: lookupPublic } });
  let bytes = 0;

  const refuseIfSpent = () => {
    if (bytes > policy.maxBytes) throw new DownloadRefused(`the limit of ${policy.maxBytes} downloaded bytes is spent`);
  };

  async function* counted(body: AsyncIterable<Buffer>) {
    for await (const chunk of body) {
      bytes += chunk.length;
      refuseIfSpent();
      yield chunk;
    }
  }

  const download: Download = async ({ method, url, headers }) => {
    if (!/^https?:$/.test(url.protocol)) throw new DownloadRefused(`${url.protocol} is not HTTP`);
    refuseIfSpent();
    const trusted = policy.allowsPrivate(url);
    const literal = url.hostname.replace(/^\[|\]$/g, "");
    if (!trusted && ipaddr.isValid(literal) && !isPublic(literal)) throw privateAddress(url.hostname);
    const reply = await request(`${url.origin}${url.pathname}${url.search}`, {
      method,
      headers: downloadRequestHeaders(headers),
      dispatcher: trusted ? anywhere : publicOnly,
    });
    return asResponse(method, reply.statusCode, reply.headers, reply.body, counted);
  };

  return { download, close: async () => void (await Promise.all([anywhere.destroy(), publicOnly.destroy()])) };
}

/** Wraps an upstream reply as it came: still compressed, and with only the headers that a download needs. */
export function asResponse(
  method: string,
  status: number,
  headers: Record<string, string | string[] | undefined>,
  body: Readable,
  through: (body: AsyncIterable<Buffer>) => AsyncIterable<Buffer> = (chunks) => chunks,
): Response {
  const init = { status, headers: pick(replyHeaders, (name) => headers[name]?.toString()) };
  if (method === "HEAD" || [204, 205, 304].includes(status)) {
    body.on("error", () => {}).resume();
    return new Response(null, init);
  }
  return new Response(Readable.toWeb(Readable.from(through(body))) as ReadableStream, init);
}

function pick(names: string[], read: (name: string) => string | null | undefined): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => (read(name) ? [[name, read(name) as string]] : [])));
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

/** `pattern` is a host, `host:port` or `*.domain`. Without a port it means the scheme's own. */
export function hostMatches(pattern: string, url: URL): boolean {
  const [, name = "", port] = /^(.*?)(?::(\d+))?$/.exec(pattern.toLowerCase()) ?? [];
  const portMatches = port ? port === (url.port || (url.protocol === "https:" ? "443" : "80")) : url.port === "";
  return portMatches && (name.startsWith("*.") ? url.hostname.endsWith(name.slice(1)) : url.hostname === name);
}
