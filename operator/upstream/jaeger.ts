import { z } from "zod";
import { TooLarge } from "../../lib/bytes.ts";
import { parseDuration } from "../../lib/duration.ts";
import { isNoTraces, searchRoutes } from "../../lib/jaeger.ts";
import { parseJson } from "../../lib/json.ts";
import type { TelemetrySettings } from "../settings.ts";
import { askUpstream, below } from "./ask.ts";

const maxReplyBytes = 8 * 2 ** 20;

const processSchema = z.looseObject({ serviceName: z.string() });
const traceSchema = z.object({
  traceID: z.string(),
  spans: z.array(z.looseObject({ processID: z.string().optional(), process: processSchema.nullish() })).nullish(),
  processes: z.record(z.string(), processSchema).nullish(),
});
const attributeSchema = z.looseObject({
  key: z.string(),
  value: z.looseObject({ stringValue: z.string().optional() }).nullish(),
});
const resourceSpansSchema = z.looseObject({
  resource: z.looseObject({ attributes: z.array(attributeSchema).nullish() }).nullish(),
});
/** The first API answers in Jaeger's own format, and v3 in OTLP. */
const replySchema = z.union([
  z.object({ data: z.array(traceSchema).nullable() }),
  z.object({ result: z.object({ resourceSpans: z.array(resourceSpansSchema).default([]) }) }),
]);
export type Traces = z.infer<typeof replySchema>;

interface Call {
  authorization?: string;
  signal: AbortSignal;
}

/** A service's traces of the lookback. When they are too large, it asks for fewer. */
export async function findTraces(telemetry: TelemetrySettings, service: string, call: Call): Promise<Traces> {
  const { limit } = telemetry;
  try {
    const reply = replySchema.safeParse(await search(telemetry, service, call));
    if (!reply.success) throw new Error("Its reply is not a list of traces. Check the Helm value telemetry.url.");
    return reply.data;
  } catch (error) {
    if (!(error instanceof TooLarge) || limit === 1) throw error;
    return findTraces({ ...telemetry, limit: Math.ceil(limit / 4) }, service, call);
  }
}

async function search({ url, limit, lookback }: TelemetrySettings, service: string, call: Call): Promise<unknown> {
  const end = new Date();
  const start = new Date(Math.max(0, end.getTime() - parseDuration(lookback)));
  for (const [route, query] of searchRoutes({ service, limit, start, end })) {
    const address = below(url, `/api/${route}`);
    for (const [name, value] of Object.entries(query)) address.searchParams.set(name, value);
    const { statusCode, text } = await askUpstream(address, { ...call, maxBytes: maxReplyBytes });
    if (statusCode === 200) return parseJson(text);
    if (statusCode !== 404) throw new Error(`It answered ${statusCode}.`);
    if (isNoTraces(parseJson(text))) return { data: [] };
  }
  return undefined;
}

/** A trace runs through other teams' services too. Their spans are not this repository's to see. */
export function withinServices(traces: Traces, services: string[]): Traces {
  if ("data" in traces) return { data: (traces.data ?? []).map((trace) => ownPartOf(trace, services)) };
  const resourceSpans = traces.result.resourceSpans.filter(({ resource }) =>
    resource?.attributes?.some(
      ({ key, value }) => key === "service.name" && services.includes(value?.stringValue ?? ""),
    ),
  );
  return { result: { resourceSpans } };
}

function ownPartOf({ traceID, spans, processes }: z.infer<typeof traceSchema>, services: string[]) {
  const own = Object.entries(processes ?? {}).filter(([, { serviceName }]) => services.includes(serviceName));
  return {
    traceID,
    spans: (spans ?? []).filter(({ process, processID }) =>
      process ? services.includes(process.serviceName) : own.some(([id]) => id === processID),
    ),
    processes: Object.fromEntries(own),
  };
}
