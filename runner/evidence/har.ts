import { STATUS_CODES } from "node:http";
import type { Exchange } from "../session/observation.ts";

const pairs = (entries: Iterable<[string, string]>) => [...entries].map(([name, value]) => ({ name, value }));
const unknownSizes = { httpVersion: "HTTP/1.1", cookies: [], headersSize: -1, bodySize: -1 };

/** The requests of steps and of pages in one HAR 1.2 file. */
export function buildHar(exchanges: Exchange[]): object {
  return { log: { version: "1.2", creator: { name: "Trialrun", version: "1" }, entries: exchanges.map(entryOf) } };
}

function entryOf({ method, url, result, startedAt, durationMs, headers, body, reply }: Exchange) {
  const status = typeof result === "number" ? result : 0;
  const replyHeaders = reply?.headers ?? {};
  return {
    startedDateTime: new Date(startedAt).toISOString(),
    time: durationMs,
    request: {
      ...unknownSizes,
      method,
      url,
      headers: pairs(Object.entries(headers)),
      queryString: pairs(new URLSearchParams(url.split("?")[1])),
      postData: body === undefined ? undefined : { mimeType: headers["content-type"] ?? "", text: body },
    },
    response: {
      ...unknownSizes,
      status,
      statusText: STATUS_CODES[status] ?? String(result),
      headers: pairs(Object.entries(replyHeaders)),
      redirectURL: replyHeaders.location ?? "",
      content: {
        size: Buffer.byteLength(reply?.text ?? ""),
        mimeType: replyHeaders["content-type"] ?? "",
        text: reply?.text,
        comment: reply?.truncated ? "Cut short: the body did not end" : undefined,
      },
    },
    cache: {},
    timings: { send: 0, wait: durationMs, receive: 0 },
  };
}
