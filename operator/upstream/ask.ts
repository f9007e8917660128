import { text } from "node:stream/consumers";
import { type Dispatcher, request } from "undici";
import { upTo } from "../../lib/bytes.ts";

interface Question {
  authorization?: string;
  /** JSON, which makes it a POST. */
  body?: string;
  maxBytes: number;
  signal: AbortSignal;
}

export type UpstreamReply = Pick<Dispatcher.ResponseData, "statusCode" | "headers"> & { text: string };

/** Keeps the base's own path and query. */
export function below(base: string, path: string): URL {
  const url = new URL(base);
  url.pathname = url.pathname.replace(/\/*$/, path);
  return url;
}

/** Asks a server that the administrator has named. It follows no redirect, so credentials go nowhere else. */
export async function askUpstream(
  url: URL,
  { authorization, body, maxBytes, signal }: Question,
): Promise<UpstreamReply> {
  const reply = await request(url, {
    method: body ? "POST" : "GET",
    headers: {
      authorization,
      accept: "application/json",
      "content-type": body && "application/json",
      "user-agent": "trialrun",
    },
    body,
    signal,
    // The usual timeouts would end a slow model's call after five minutes.
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  return { statusCode: reply.statusCode, headers: reply.headers, text: await text(upTo(maxBytes, reply.body)) };
}
