import { z } from "zod";
import { isMap } from "../../../crds/lenient-read.ts";
import { fitting } from "./lenient.ts";
import type { TraceSpan } from "./spans.ts";

const tagsSchema = fitting(
  z.object({ key: z.string(), value: z.union([z.string(), z.number(), z.boolean()]) }),
).transform((tags) => new Map(tags.map(({ key, value }) => [key, String(value)])));
const processSchema = z.object({ serviceName: z.string().nullish() });

const tracesSchema = fitting(
  z.object({
    processes: z.record(z.string(), processSchema).nullish(),
    spans: fitting(
      z.object({
        traceID: z.string(),
        spanID: z.string(),
        references: fitting(z.object({ spanID: z.string() })),
        tags: tagsSchema,
        logs: fitting(z.object({ fields: tagsSchema })),
        processID: z.string().nullish(),
        process: processSchema.nullish(),
      }),
    ),
  }),
);

const isTrace = (value: unknown) => isMap(value) && "traceID" in value && Array.isArray(value.spans);

/** Of what `/api/traces` answers and the UI downloads, or of one trace in it. Nothing when it is neither. */
export function jaegerSpans(document: unknown): TraceSpan[] | undefined {
  const traces = isMap(document) && "data" in document ? (document.data ?? []) : [document];
  if (!Array.isArray(traces) || (traces.length > 0 && !traces.some(isTrace))) return undefined;
  // A line of a log may have an empty `data` too.
  if (
    traces.length === 0 &&
    !Object.keys(document ?? {}).every((key) => /^(data|total|limit|offset|errors)$/.test(key))
  )
    return undefined;
  return tracesSchema.parse(traces).flatMap(({ processes, spans }) =>
    spans.map(({ traceID, spanID, references, tags, logs, processID, process }) => ({
      traceId: traceID,
      spanId: spanID,
      parentId: references[0]?.spanID,
      kind: tags.get("span.kind")?.toLowerCase().replace("unspecified", "") || undefined,
      service: (process ?? processes?.[processID ?? ""])?.serviceName ?? undefined,
      attributes: tags,
      events: logs.map(({ fields }) => fields),
    })),
  );
}
