import { isMap } from "../../../crds/lenient-read.ts";
import { asText, valueAt } from "../../../lib/json.ts";
import { isMethod, type RawRequest, statusOf } from "../recording.ts";
import { requestInLine } from "./text-log.ts";

/** What nginx's variables, Caddy, Traefik, Envoy, Google Cloud, Cloudflare, ECS and pino call each part. */
const names = {
  method: [
    ...["request_method", "method", "request.method", "RequestMethod", "httpRequest.requestMethod"],
    ...["ClientRequestMethod", "http.request.method", "http_method", "httpMethod", "req.method"],
  ],
  target: [
    ...["request_uri", "request.uri", "RequestPath", "x-envoy-origin-path", "httpRequest.requestUrl"],
    ...["ClientRequestURI", "url.original", "req.url", "request.url", "uri", "path", "url", "url.path"],
  ],
  query: ["args", "query_string", "request_query", "query", "url.query"],
  status: [
    ...["status", "DownstreamStatus", "response_code", "httpRequest.status", "EdgeResponseStatus"],
    ...["http.response.status_code", "status_code", "statusCode", "response_status", "res.statusCode"],
  ],
  body: ["request_body", "request.body", "req.body"],
  contentType: ["content_type", "http_content_type", "request.headers.Content-Type[0]"],
};

/** The request in one record of a structured access log. */
export function requestInRecord(record: unknown): RawRequest | undefined {
  if (!isMap(record)) return undefined;
  const valuesOf = (part: keyof typeof names) =>
    names[part].map((name) => record[name] ?? (name.includes(".") ? valueAt(record, name) : undefined));
  const textOf = (part: keyof typeof names, fits = (text: string) => text !== "" && text !== "-") =>
    valuesOf(part).find((value): value is string => typeof value === "string" && fits(value));

  const line = typeof record.request === "string" ? requestInLine(record.request) : undefined;
  const method = line?.method ?? textOf("method", (text) => isMethod(text.toUpperCase()))?.toUpperCase();
  const address = line?.target ?? textOf("target", (text) => /^(\/|https?:)/.test(text));
  if (!method || !address) return undefined;
  const query = address.includes("?") ? undefined : textOf("query")?.replace(/^\?/, "");
  const body = valuesOf("body").find((value) => value && value !== "-");
  return {
    method,
    target: query ? `${address}?${query}` : address,
    status: valuesOf("status").map(statusOf).find(Boolean),
    body: body ? asText(body) : undefined,
    contentType: textOf("contentType"),
  };
}
