import { z } from "zod";

export interface TraceSearch {
  service: string;
  limit: number | string;
  start: Date;
  end: Date;
}

/** How the v3 API says that nothing matches. Any other 404 means that the server lacks the route. */
export const isNoTraces = (reply: unknown): boolean =>
  z.object({ error: z.object({ httpCode: z.literal(404) }) }).safeParse(reply).success;

/**
 * The routes below `/api` to try in turn, with their queries. Jaeger has dropped the search of its first API, which is all
 * that some servers like it have.
 */
export function searchRoutes({ service, limit, start, end }: TraceSearch): [string, Record<string, string>][] {
  // In microseconds. Jaeger's `lookback` is for its UI alone.
  const first = { service, limit: `${limit}`, start: `${start.getTime()}000`, end: `${end.getTime()}000` };
  const third = {
    "query.service_name": service,
    "query.start_time_min": start.toISOString(),
    "query.start_time_max": end.toISOString(),
    // The older and the newer name of the limit.
    "query.num_traces": `${limit}`,
    "query.search_depth": `${limit}`,
  };
  return [
    ["traces", first],
    ["v3/traces", third],
  ];
}
