import { z } from "zod";
import { shorten } from "../../lib/text.ts";
import type { Span } from "./protocol.ts";

export const maxSpansPerRequest = 2000;
const keptAttributes = 12;
/** These say what a span did, so they are kept before the others. */
const tellingAttribute = /^(db|rpc|messaging|error|url|code)\.|^http\.(route|url|target|.*method|.*status_code)$/;

/** Items past the limit are dropped before they cost any work. */
const listOf = <T extends z.ZodType>(item: T, limit: number) =>
  z.preprocess((list) => (Array.isArray(list) ? list.slice(0, limit) : (list ?? [])), z.array(item));

const idSchema = z
  .union([z.string(), z.instanceof(Uint8Array).transform((bytes) => Buffer.from(bytes).toString("hex"))])
  .pipe(z.string().toLowerCase());
const nanosAsMs = z.coerce
  .number()
  .min(0)
  .transform((nanos) => nanos / 1e6);

export const attributesSchema = listOf(
  z.object({ key: z.string().default(""), value: z.record(z.string(), z.unknown()).nullish() }),
  128,
).transform((list) => {
  const entries = list.flatMap(({ key, value }): [string, string][] => {
    const plain = value?.stringValue ?? value?.intValue ?? value?.doubleValue ?? value?.boolValue;
    return plain === undefined || typeof plain === "object" ? [] : [[key, String(plain)]];
  });
  return new Map(entries);
});

const otlpSpanSchema = z.object({
  traceId: idSchema.pipe(z.string().regex(/^[0-9a-f]{32}$/)),
  spanId: idSchema.pipe(z.string().regex(/^[0-9a-f]{16}$/)),
  parentSpanId: idSchema.pipe(z.string().regex(/^([0-9a-f]{16})?$/)).nullish(),
  name: z.string().nullish(),
  startTimeUnixNano: nanosAsMs.default(0),
  endTimeUnixNano: nanosAsMs.default(0),
  attributes: attributesSchema,
  events: listOf(z.object({ name: z.string().nullish(), attributes: attributesSchema }), 128),
  status: z.object({ code: z.unknown().optional(), message: z.string().nullish() }).nullish(),
});

const requestSchema = z.object({
  resourceSpans: listOf(
    z.object({
      resource: z.object({ attributes: attributesSchema }).nullish(),
      scopeSpans: listOf(z.object({ spans: listOf(z.unknown(), maxSpansPerRequest) }), 100),
    }),
    100,
  ),
});

/** The spans of an OTLP trace request. Throws when it is malformed. */
export function spansOf(request: unknown): Span[] {
  return requestSchema
    .parse(request)
    .resourceSpans.flatMap(({ resource, scopeSpans }) => {
      const service = resource?.attributes.get("service.name");
      return scopeSpans.flatMap(({ spans }) => spans.map((span) => ({ span, service })));
    })
    .slice(0, maxSpansPerRequest)
    .map(({ span, service }) => toSpan(otlpSpanSchema.parse(span), service));
}

function toSpan(span: z.infer<typeof otlpSpanSchema>, service: string | undefined): Span {
  const exception = span.events.findLast(({ name }) => name === "exception")?.attributes;
  const thrown = [exception?.get("exception.type"), exception?.get("exception.message")].filter(Boolean).join(": ");
  const message = span.status?.message || thrown;
  const attributes = [...span.attributes]
    .sort(([a], [b]) => Number(tellingAttribute.test(b)) - Number(tellingAttribute.test(a)))
    .slice(0, keptAttributes)
    .map(([key, value]) => [shorten(key, 60), shorten(value, 200)]);
  return {
    traceId: span.traceId,
    spanId: span.spanId,
    parentSpanId: span.parentSpanId || undefined,
    name: shorten(span.name ?? "", 200),
    service: service && shorten(service, 100),
    startMs: span.startTimeUnixNano,
    durationMs: Math.max(span.endTimeUnixNano - span.startTimeUnixNano, 0),
    isError: span.status?.code === 2 || span.status?.code === "STATUS_CODE_ERROR",
    message: message ? shorten(message, 500) : undefined,
    attributes: Object.fromEntries(attributes),
  };
}
