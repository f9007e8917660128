import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { RunStatus } from "../../crds/pull-request-run.ts";
import { reasons } from "../../crds/verdict.ts";
import type { RunIndex } from "../kube/run-index.ts";

export interface Occupancy {
  sandboxes: Record<"running" | "kept" | "terminating" | "stuck", number>;
  queueLength: number;
}

interface Leading {
  runs: RunIndex;
  places: number;
  occupancy(): Occupancy;
  storeBytes(): number | undefined;
}

const runSeconds = [10, 30, 60, 120, 300, 600, 1200, 3600, 14_400];

const secondsBetween = (from = "", to = "") => (Date.parse(to) - Date.parse(from)) / 1000;

/** No label holds a repository or a run, so the number of series is fixed. */
export class Metrics {
  readonly registry = new Registry();
  readonly reconcileErrors = this.#counter(
    "reconcile_errors",
    "Passes over a run that failed and will be tried again.",
  );
  readonly publishErrors = this.#counter("publish_errors", "Reports to GitHub that failed and will be tried again.");
  readonly modelTokens = this.#counter("model_tokens", "Tokens that the model has read and written.");
  readonly kubeRequests = this.#counter("kube_requests", "Requests to the API server.", ["method", "code"]);
  readonly reconcileSeconds = this.#seconds(
    "reconcile_duration",
    "One pass over a run.",
    [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30],
  );
  readonly #verdicts = this.#counter("verdicts", "Attempts that have ended with a verdict.", ["verdict", "reason"]);
  readonly #voided = this.#counter("attempts_voided", "Attempts that lost their sandbox and started again.");
  readonly #runSeconds = this.#seconds("run_duration", "From admission to the verdict.", runSeconds);
  readonly #waitSeconds = this.#seconds("queue_wait", "From the start of an attempt to its place.", [1, ...runSeconds]);
  readonly #leader = this.#gauge("leader", "1 on the replica that does the work.");

  constructor() {
    // A series that starts at 1 shows no increase.
    for (const [reason, verdict] of Object.entries(reasons)) this.#verdicts.inc({ verdict, reason }, 0);
  }

  /** For each change of a run's status. */
  observe(before: RunStatus, after: RunStatus): void {
    const { verdict, reason, namespace, startTime, completionTime, restarts = 0 } = after;
    if (restarts > (before.restarts ?? 0)) this.#voided.inc();
    if (namespace && !before.namespace) this.#waitSeconds.observe(secondsBetween(before.startTime, startTime));
    if (!verdict || before.verdict) return;
    this.#verdicts.inc({ verdict, reason });
    if (namespace) this.#runSeconds.observe(secondsBetween(startTime, completionTime));
  }

  /** Only the leader knows of runs, so a sum over replicas is right. */
  lead({ runs, places, occupancy, storeBytes }: Leading): void {
    this.#leader.set(1);
    this.#gauge("queue_places", "The Helm value queue.maxRuns.").set(places);
    this.#gauge("queue_length", "Runs that wait for a place.", [], (gauge) => gauge.set(occupancy().queueLength));
    this.#gauge("store_bytes", "What runs keep in the store.", [], (gauge) => gauge.set(storeBytes() ?? 0));
    this.#gauge("sandboxes", "Sandboxes by state.", ["state"], (gauge) => {
      for (const [state, count] of Object.entries(occupancy().sandboxes)) gauge.set({ state }, count);
    });
    this.#gauge("runs", "PullRequestRuns by phase.", ["phase"], (gauge) => {
      for (const phase of ["Pending", "Provisioning", "Running", "Finished"]) gauge.set({ phase }, 0);
      for (const { phase = "Pending" } of runs.all()) gauge.inc({ phase });
    });
  }

  #counter(name: string, help: string, labelNames: string[] = []): Counter {
    return new Counter({ name: `trialrun_${name}_total`, help, labelNames, registers: [this.registry] });
  }

  #seconds(name: string, help: string, buckets: number[]): Histogram {
    return new Histogram({ name: `trialrun_${name}_seconds`, help, buckets, registers: [this.registry] });
  }

  #gauge(name: string, help: string, labelNames: string[] = [], fill?: (gauge: Gauge) => void): Gauge {
    const collect = () => fill?.(gauge);
    const gauge: Gauge = new Gauge({ name: `trialrun_${name}`, help, labelNames, collect, registers: [this.registry] });
    return gauge;
  }
}
