import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { decodeTraceRequest } from "./otlp-protobuf.ts";
import { spansOf } from "./otlp-spans.ts";
import type { OutboundRequest } from "./protocol.ts";
import type { SideState } from "./side-state.ts";

/** Before and after it is unpacked. */
export const maxOtlpBytes = 4 * 1024 * 1024;

const refuse = (status: number, why: string) => new Response(`${why}\n`, { status });

/** OTLP over HTTP. Traces are kept. Metrics and logs are accepted, so that no exporter retries or complains. */
export async function receiveOtlp({ method, url, headers, body }: OutboundRequest, side: SideState): Promise<Response> {
  if (!/^\/v1\/(traces|metrics|logs)$/.test(url.pathname)) return refuse(404, "Traces go to /v1/traces");
  if (method !== "POST") return refuse(405, "OTLP is sent with POST");
  const type = headers.get("content-type")?.split(";")[0]?.trim().toLowerCase();
  if (type !== "application/json" && type !== "application/x-protobuf") {
    return refuse(415, "Send application/x-protobuf or application/json");
  }
  const isJson = type === "application/json";
  const accepted = new Response(isJson ? "{}" : "", { headers: { "content-type": type } });
  if (url.pathname !== "/v1/traces") return accepted;

  const tooLarge = refuse(413, `The limit is ${maxOtlpBytes} bytes`);
  if (body.length > maxOtlpBytes) return tooLarge;
  try {
    const isPacked = headers.get("content-encoding")?.toLowerCase() === "gzip";
    const plain = isPacked ? await promisify(gunzip)(body, { maxOutputLength: maxOtlpBytes }) : body;
    side.keepSpans(spansOf(isJson ? JSON.parse(plain.toString()) : decodeTraceRequest(plain)));
    return accepted;
  } catch (error) {
    const isTooLarge = (error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE";
    return isTooLarge ? tooLarge : refuse(400, "This is not an OTLP trace request");
  }
}
