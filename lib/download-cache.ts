import { Readable } from "node:stream";
import type { Download, DownloadRequest } from "./download.ts";
import type { FileCache } from "./file-cache.ts";

/** The files that npm, Python and Go registries never change once they are published. */
const released = [
  /\/-\/[^/]+-\d[^/]*\.tgz$/,
  /\/[^/]+-\d[^/]*\.whl(\.metadata)?$/,
  /\/packages\/.+-\d[^/]*\.tar\.gz$/,
  /\/@v\/v\d[^/]*\.(zip|mod)$/,
];

/** The client hears nothing until the file is stored, and pip waits 15 seconds. */
const maxBytes = 32 * 2 ** 20;

const isImmutable = ({ method, url, headers }: DownloadRequest) =>
  method === "GET" && !url.search && !headers.has("range") && released.some((pattern) => pattern.test(url.pathname));

/** What it keeps is the upstream's answer to a URL alone, so no run can shape what another gets. */
export const throughCache =
  (cache: FileCache, download: Download): Download =>
  async (request) => {
    if (!isImmutable(request)) return download(request);
    const key = request.url.href;
    const open = () => cache.open(key).catch(() => undefined);
    let content = await open();
    if (!content) {
      const reply = await download({ ...request, headers: new Headers({ "user-agent": "trialrun" }) });
      const isTooLarge = Number(reply.headers.get("content-length")) > Math.min(cache.maxFileBytes, maxBytes);
      if (reply.status !== 200 || !reply.body || isTooLarge || reply.headers.has("content-encoding")) return reply;
      // A full disk must not fail the download.
      await cache.put(key, reply.body as unknown as AsyncIterable<Uint8Array>).catch(() => {});
      content = await open();
    }
    if (!content) return download(request);
    return new Response(Readable.toWeb(content) as ReadableStream, {
      headers: { "content-type": "application/octet-stream", "content-length": String(content.size) },
    });
  };
