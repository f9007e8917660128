import { setTimeout as sleep } from "node:timers/promises";
import { type Dispatcher, request } from "undici";
import { operatorOutageMs, refusalSchema, relayedHeader, runApiRoutes } from "../../crds/run-api.ts";
import { asResponse, downloadRequestHeaders } from "../../lib/download.ts";
import { DownloadRefused } from "../../lib/outbound.ts";
import type { Relay } from "./download-rules.ts";

/** In a cluster the gateway has no way out of its own: the operator downloads for it. */
export function operatorRelay(runApiUrl: string, token: string): Relay {
  return async ({ method, url, headers }, _source, onOutage) => {
    const ask = () =>
      request(`${runApiUrl}${runApiRoutes.download}?${new URLSearchParams({ url: url.href })}`, {
        method,
        headers: { ...downloadRequestHeaders(headers), authorization: `Bearer ${token}` },
      });
    const reply = await throughOutage(ask, onOutage);
    if (reply.headers[relayedHeader]) return asResponse(method, reply.statusCode, reply.headers, reply.body);
    const refusal = refusalSchema.safeParse(await reply.body.json().catch(() => undefined));
    const message = refusal.data?.message ?? `the operator answered ${reply.statusCode}`;
    throw reply.statusCode === 403 ? new DownloadRefused(message) : new Error(message);
  };
}

/** Asks again while the operator or its store is away. */
async function throughOutage(ask: () => Promise<Dispatcher.ResponseData>, onOutage?: () => void) {
  const deadline = Date.now() + operatorOutageMs;
  for (let tries = 1; Date.now() < deadline; tries++) {
    const reply = await ask().catch(() => undefined);
    if (reply && (reply.statusCode !== 503 || reply.headers[relayedHeader])) return reply;
    if (tries === 1) onOutage?.();
    await reply?.body.dump();
    await sleep(1000);
  }
  return ask();
}
