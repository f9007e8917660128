import { once } from "node:events";
import type { Server } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { createAdaptorServer } from "@hono/node-server";
import { collectDefaultMetrics } from "prom-client";
import { requiredEnv } from "../../crds/sandbox-pods.ts";
import { limitRequests } from "../../lib/request-limits.ts";
import { recordSettings } from "../audit/settings.ts";
import { Controller } from "../controller/controller.ts";
import { signedClaim } from "../github/app.ts";
import { createForwarder, leaderPortOf } from "../leader/forward.ts";
import { Lease } from "../leader/lease.ts";
import { createMonitoringServer } from "../monitoring/server.ts";
import { createCanary } from "../server/canary.ts";
import { operatorPorts } from "../settings.ts";
import { StoreUnavailable } from "../store/errors.ts";
import { openBlobs } from "../store/open-store.ts";
import { assemble, type Basics } from "./assemble.ts";
import { createServers, leaderPorts } from "./servers.ts";

/** Together within the pod's grace period, so that there is time to hand the Lease over. */
const [drainMs, flushMs] = [5000, 3000];

const listen = (server: Server, port: number) => once(server.listen(port), "listening");
const endsWithin = (ms: number, work: Promise<unknown>) => Promise.race([work.then(() => true), sleep(ms, false)]);

/** One pod of the operator. It leads, or passes every call on to the one that does. */
export class Replica {
  readonly #basics: Basics;
  readonly #lease: Lease | undefined;
  #hasReachedStore = false;
  #leading?: { controller: Controller; deps: Awaited<ReturnType<typeof assemble>> };

  constructor(basics: Basics) {
    const { kube, log, settings } = basics;
    const { lease: name, namespace } = settings.operator;
    const pod = { name: requiredEnv("TRIALRUN_POD_NAME"), address: requiredEnv("TRIALRUN_POD_IP") };
    this.#basics = basics;
    this.#lease = name ? new Lease(kube, log, { name, namespace, pod }) : undefined;
  }

  /** Ends only by failing. */
  async run(): Promise<never> {
    const { metrics, settings, credentials, redactor, log } = this.#basics;
    const lease = this.#lease;
    // Loading the token now makes it known to the redactor before there is any text to redact.
    await credentials.tokenFor(settings.github.url);
    // A bad key is better told now than at the first pull request.
    if (settings.github.app) await signedClaim(settings.github.app);
    collectDefaultMetrics({ register: metrics.registry });
    await listen(limitRequests(createAdaptorServer(createMonitoringServer(metrics, this))), operatorPorts.metrics);
    await listen(createCanary(), operatorPorts.canary);
    if (!lease) return this.#lead((port) => port);

    for (const port of leaderPorts.map((name) => operatorPorts[name])) {
      const leader = () => ({ host: lease.leaderAddress, port: leaderPortOf(port) });
      await listen(createForwarder(leader), port);
    }
    // Otherwise a rollout with a wrong bucket would replace every replica that works.
    await this.#onceStoreAnswers(() => openBlobs(settings, redactor).names("memory"));
    log.info("Waiting for the Lease");
    await lease.acquire();
    await Promise.race([this.#lead(leaderPortOf), lease.lost()]);
    throw new Error("The Lease could not be renewed, so another replica may lead.");
  }

  whyNotAlive(): string | undefined {
    return this.#leading?.controller.reconciler.isHung ? "A pass over a run has hung." : undefined;
  }

  /** A later outage of the API server or of the store does not count: sandboxes would lose the run API for nothing. */
  whyNotReady(): string | undefined {
    if (!this.#hasReachedStore) return "The store has not answered yet.";
    return this.#leading || this.#lease?.leaderAddress ? undefined : "No replica leads yet.";
  }

  /** Calls in flight are not awaited: all that they store is written atomically, and their callers try again. */
  async stop(): Promise<void> {
    if (this.#leading) {
      const { controller, deps } = this.#leading;
      const hasDrained = await endsWithin(drainMs, controller.stop());
      const held = deps.store.blobs
        .flush()
        .catch((err) => deps.log.error({ err }, "State that waited in memory is lost"));
      const hasFlushed = await endsWithin(flushMs, Promise.all([held, deps.audit.close()]));
      // A write may still be under way, so the next leader waits for the Lease to run out.
      if (!hasDrained || !hasFlushed) return;
    }
    await this.#lease?.release();
  }

  async #lead(portFor: (port: number) => number): Promise<never> {
    const deps = await this.#onceStoreAnswers(() => assemble(this.#basics));
    const { settings, audit, store, metrics, runs, log } = deps;
    recordSettings(settings, audit, store.blobs).catch((err) => log.error({ err }, "Could not record the settings"));
    const controller = new Controller(deps);
    const servers = createServers(deps, controller);
    for (const name of leaderPorts) await listen(servers[name], portFor(operatorPorts[name]));
    this.#leading = { controller, deps };
    metrics.lead({
      runs,
      places: settings.queue.maxRuns,
      occupancy: () => controller.reconciler.occupancy,
      storeBytes: () => controller.retention.totalBytes,
    });
    await controller.start();
    log.info("Started");
    return new Promise(() => {});
  }

  /** It waits rather than exit, since the kubelet would wait ever longer to start it again. */
  async #onceStoreAnswers<T>(work: () => Promise<T>): Promise<T> {
    for (; ; await sleep(2000)) {
      try {
        const result = await work();
        this.#hasReachedStore = true;
        return result;
      } catch (err) {
        if (!(err instanceof StoreUnavailable)) throw err;
        this.#basics.log.error({ err }, "Waiting for the store");
      }
    }
  }
}
