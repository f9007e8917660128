import { parse as parseCookies } from "hono/utils/cookie";
import { parseJson, valueAt } from "../../../lib/json.ts";
import type { OutboundRequest } from "../protocol.ts";

/** Gives the value of a name such as `json.amount`, or nothing when the call has no such part. */
export type Parts = (name: string) => unknown;

export function partsOf({ method, url, headers, body }: OutboundRequest): Parts {
  const text = body.toString();
  const json = parseJson(text);
  const readers: Record<string, (key: string) => unknown> = {
    method: () => method,
    url: () => url.pathname + url.search,
    path: () => url.pathname,
    body: () => text,
    json: (key) => valueAt(json, key),
    query: (key) => url.searchParams.get(key) ?? undefined,
    form: (key) => new URLSearchParams(text).get(key) ?? undefined,
    headers: (key) => new Map(headers).get(key.toLowerCase()),
    cookies: (key) => parseCookies(headers.get("cookie") ?? "", key)[key],
  };
  return (name) => {
    const [, kind = "", key = ""] = /^(\w+)\.?(.*)$/s.exec(name) ?? [];
    return readers[kind]?.(key);
  };
}
