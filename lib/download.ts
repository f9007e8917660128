import { Readable } from "node:stream";
import { DownloadRefused, Outbound } from "./outbound.ts";
import type { Proxying } from "./proxy.ts";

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
  /** The credentials that we add, for a private registry. */
  authorizationFor?(url: URL): Promise<string | undefined>;
  /** Counted over all downloads of one downloader. */
  maxBytes: number;
  proxying?: Proxying;
}

// Only these headers are passed on, so that no cookie or credential crosses in either direction.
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
  const outbound = new Outbound(policy.proxying);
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
    refuseIfSpent();
    const authorization = await policy.authorizationFor?.(url);
    const reply = await outbound.request(url, {
      method,
      headers: { ...downloadRequestHeaders(headers), ...(authorization && { authorization }) },
      allowsPrivate: policy.allowsPrivate(url),
    });
    return asResponse(method, reply.statusCode, reply.headers, reply.body, counted);
  };

  return { download, close: () => outbound.close() };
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
