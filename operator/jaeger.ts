import { z } from "zod";
import { parseDuration } from "../lib/duration.ts";
import { parseJson } from "../lib/json.ts";
import type { TelemetrySettings } from "./settings.ts";
import { TooLarge } from "./store/files.ts";
import { askUpstream, below } from "./upstream.ts";

const maxReplyBytes = 8 * 2 ** 20;

const processSchema = z.looseObject({ serviceName: z.string() });
const traceSchema = z.object({
  traceID: z.string(),
  spans: z.array(z.looseObject({ processID: z.string().optional(), process: processSchema.nullish() })).nullish(),
  processes: z.record(z.string(), processSchema).nullish(),
});
export type Trace = z.infer<typeof traceSchema>;
const replySchema = z.object({ data: z.array(traceSchema).nullable() });

/** A service's traces of the lookback. When they are too large, it asks for fewer. */
export async function findTraces(
  telemetry: TelemetrySettings,
  service: string,
  call: { authorization?: string; signal: AbortSignal },
): Promise<Trace[]> {
  const { limit, lookback } = telemetry;
  const url = below(telemetry.url, "/api/traces");
  // In microseconds. Jaeger's `lookback` is for its UI alone.
  const end = Date.now() * 1000;
  const query = { service, limit, start: Math.max(0, end - parseDuration(lookback) * 1000), end };
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
  try {
    const { statusCode, text } = await askUpstream(url, { ...call, maxBytes: maxReplyBytes });
    if (statusCode !== 200) throw new Error(`It answered ${statusCode}.`);
    const reply = replySchema.safeParse(parseJson(text));
    if (!reply.success) throw new Error("Its reply is not a list of traces. Check the Helm value telemetry.url.");
    return reply.data.data ?? [];
  } catch (error) {
    if (!(error instanceof TooLarge) || limit === 1) throw error;
    return findTraces({ ...telemetry, limit: Math.ceil(limit / 4) }, service, call);
  }
}

/** A trace runs through other teams' services too. Their spans are not this repository's to see. */
export function withinServices({ traceID, spans, processes }: Trace, services: string[]): Trace {
  const own = Object.entries(processes ?? {}).filter(([, { serviceName }]) => services.includes(serviceName));
  return {
    traceID,
    spans: (spans ?? []).filter(({ process, processID }) =>
      process ? services.includes(process.serviceName) : own.some(([id]) => id === processID),
    ),
    processes: Object.fromEntries(own),
  };
}
