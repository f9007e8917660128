import { once } from "node:events";
import type { Server } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { createAdaptorServer } from "@hono/node-server";
import { collectDefaultMetrics } from "prom-client";
import { requiredEnv } from "../crds/sandbox-pods.ts";
import { createLogger } from "../lib/log.ts";
import { Redactor } from "../lib/redact.ts";
import { assemble, prepare } from "./assemble.ts";
import type { AuditLog } from "./audit/log.ts";
import { recordSettings } from "./audit/settings.ts";
import { Controller } from "./controller/controller.ts";
import { createForwarder, leaderPortOf } from "./leader/forward.ts";
import { Lease } from "./leader/lease.ts";
import { createMonitoringServer } from "./monitoring/server.ts";
import { createCanary } from "./server/canary.ts";
import { createServers, leaderPorts } from "./servers.ts";
import { operatorPorts } from "./settings.ts";

/** Within the pod's grace period, so that there is time to hand the Lease over. */
const drainMs = 5000;
const flushMs = 3000;

const redactor = new Redactor();
const log = createLogger("operator", redactor);

const listen = (server: Server, port: number) => once(server.listen(port), "listening");

function quit(err: unknown): never {
  log.fatal({ err }, "The operator cannot run");
  process.exit(1);
}

const basics = await prepare(log, redactor).catch(quit);
const { settings, kube, metrics } = basics;
const { lease: name, namespace } = settings.operator;
const pod = () => ({ name: requiredEnv("TRIALRUN_POD_NAME"), address: requiredEnv("TRIALRUN_POD_IP") });
const lease = name ? new Lease(kube, log, { name, namespace, pod: pod() }) : undefined;
let controller: Controller | undefined;
let audit: AuditLog | undefined;
let isServing = false;

// An outage of the API server or of the store fails neither: sandboxes would lose the run API, and nothing be mended.
const health = {
  whyNotAlive: () => (controller?.reconciler.isHung ? "A pass over a run has hung." : undefined),
  whyNotReady: () => (isServing || lease?.leaderAddress ? undefined : "No replica leads yet."),
};

async function run(): Promise<void> {
  collectDefaultMetrics({ register: metrics.registry });
  await listen(createAdaptorServer(createMonitoringServer(metrics, health)), operatorPorts.metrics);
  await listen(createCanary(), operatorPorts.canary);
  if (lease) {
    for (const port of leaderPorts.map((each) => operatorPorts[each]))
      await listen(
        createForwarder(() => ({ host: lease.leaderAddress, port: leaderPortOf(port) })),
        port,
      );
    log.info("Waiting for the Lease");
    await lease.acquire();
    void lease.lost().then(() => quit(new Error("The Lease could not be renewed, so another replica may lead.")));
  }

  const deps = await assemble(basics);
  audit = deps.audit;
  recordSettings(settings, audit, deps.store.blobs).catch((err) => log.error({ err }, "Could not record the settings"));
  const leading = new Controller(deps);
  controller = leading;
  const servers = createServers(deps, leading);
  for (const each of leaderPorts)
    await listen(servers[each], lease ? leaderPortOf(operatorPorts[each]) : operatorPorts[each]);
  isServing = true;
  const occupancy = () => leading.reconciler.occupancy;
  metrics.lead({ runs: deps.runs, places: settings.queue.maxRuns, occupancy, storeBytes: () => undefined });
  await leading.start();
  log.info("Started");
}

const stopped = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
await Promise.race([run().then(() => stopped, quit), stopped]);
// Calls in flight are not awaited: all that they store is written atomically, and their callers try again.
const hasDrained = await Promise.race([controller?.stop().then(() => true) ?? true, sleep(drainMs, false)]);
const hasFlushed = await Promise.race([audit?.close().then(() => true) ?? true, sleep(flushMs, false)]);
if (hasDrained && hasFlushed) await lease?.release();
process.exit(0);
