import { Hono } from "hono";
import type { Metrics } from "./metrics.ts";

/** Each gives the reason why not, or nothing when all is well. */
export interface Health {
  whyNotAlive(): string | undefined;
  whyNotReady(): string | undefined;
}

/** What the kubelet and Prometheus ask of one replica. */
export const createMonitoringServer = ({ registry }: Metrics, health: Health): Hono =>
  new Hono()
    .get("/healthz", () => answer(health.whyNotAlive()))
    .get("/readyz", () => answer(health.whyNotReady()))
    .get("/metrics", async (c) => c.body(await registry.metrics(), 200, { "content-type": registry.contentType }));

const answer = (whyNot: string | undefined) => new Response(whyNot ?? "ok", { status: whyNot ? 503 : 200 });
