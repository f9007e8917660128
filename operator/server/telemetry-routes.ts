import { Hono } from "hono";
import pLimit from "p-limit";
import { formatDuration } from "../../lib/duration.ts";
import { messageOf } from "../../lib/text.ts";
import { telemetryServicesFor } from "../policy.ts";
import { findTraces, withinServices } from "../upstream/jaeger.ts";
import type { WithCaller } from "./caller.ts";
import type { ServerDeps } from "./deps.ts";
import { refusal } from "./errors.ts";

/** Less than the runner waits for the run API. */
const timeoutMs = 25_000;

export function telemetryRoutes({ settings, logins, redactor }: ServerDeps) {
  // Each reply is held in memory.
  const inTurn = pLimit(2);
  return new Hono<WithCaller>().get("/", async (c) => {
    const { telemetry } = settings;
    const { grant } = c.var.caller;
    const services = telemetryServicesFor(settings, grant);
    const service = c.req.query("service") ?? "";
    if (!telemetry || !services.includes(service)) {
      throw refusal(403, { message: "This run may not read that service's telemetry." });
    }
    const authorization = await logins.authorization(telemetry, grant);
    const timeout = AbortSignal.timeout(timeoutMs);
    const signal = AbortSignal.any([c.req.raw.signal, timeout]);
    const traces = await inTurn(() => findTraces(telemetry, service, { authorization, signal })).catch((error) => {
      const why = timeout.aborted ? `It did not answer within ${formatDuration(timeoutMs)}.` : messageOf(error);
      // Not a 5xx, which the runner would take for an outage of the operator.
      throw refusal(424, { message: redactor.redact(`The telemetry server gave no traces of ${service}. ${why}`) });
    });
    const body = JSON.stringify(withinServices(traces, services));
    return c.body(redactor.redact(body), 200, { "content-type": "application/json" });
  });
}
