import { z } from "zod";
import { isMap } from "../../../crds/lenient-read.ts";
import { attributesSchema } from "../../gateway/otlp-spans.ts";
import { fitting } from "./lenient.ts";
import type { TraceSpan } from "./spans.ts";

const kinds = [undefined, "internal", "server", "client", "producer", "consumer"];
/** The protocol asks for a number, and protobuf's own JSON gives the name. */
const kindSchema = z.union([
  z.number().transform((number) => kinds[number]),
  z.string().transform((name) => kinds.find((kind) => name === `SPAN_KIND_${kind?.toUpperCase()}`)),
]);

const spanSchema = z.object({
  traceId: z.string(),
  spanId: z.string(),
  parentSpanId: z.string().nullish(),
  kind: kindSchema.nullish(),
  attributes: attributesSchema,
  events: fitting(z.object({ attributes: attributesSchema })),
});
const scopesSchema = fitting(z.object({ spans: fitting(spanSchema) }));
const resourcesSchema = fitting(
  z.object({
    resource: z.object({ attributes: attributesSchema }).nullish(),
    scopeSpans: scopesSchema,
    instrumentationLibrarySpans: scopesSchema,
  }),
);

/** Nothing when it is not OTLP. Jaeger's v3 API wraps it in `result`, and Tempo calls the list `batches`. */
export function otlpSpans(document: unknown): TraceSpan[] | undefined {
  if (!isMap(document)) return undefined;
  // The collector may write all signals to one file.
  if ("resourceMetrics" in document || "resourceLogs" in document) return [];
  const list = document.resourceSpans ?? document.batches;
  if (!Array.isArray(list)) return otlpSpans(document.result ?? document.trace);
  return resourcesSchema.parse(list).flatMap(({ resource, scopeSpans, instrumentationLibrarySpans }) =>
    [...scopeSpans, ...instrumentationLibrarySpans]
      .flatMap(({ spans }) => spans)
      .map(({ parentSpanId, kind, events, ...span }) => ({
        ...span,
        parentId: parentSpanId || undefined,
        kind: kind ?? undefined,
        service: resource?.attributes.get("service.name"),
        events: events.map(({ attributes }) => attributes),
      })),
  );
}
