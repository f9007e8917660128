import { pino } from "pino";
import { Redactor } from "../../../lib/redact.ts";
import { Reconciler } from "../../../operator/controller/reconciler.ts";
import { RunIndex } from "../../../operator/kube/run-index.ts";
import { Metrics } from "../../../operator/monitoring/metrics.ts";
import { Postponed } from "../../../operator/queue/backoff.ts";
import { Signer } from "../../../operator/signer.ts";
import { headSha } from "../../../operator/test-support.ts";
import { ClusterModel } from "./cluster-model.ts";

const watched = ["Namespace", "PullRequestRun"];

/** The real reconciler and store, with a clock, a queue and watches that move only when a test moves them. */
export class Simulation {
  now = Date.parse("2026-01-01T00:00:00Z");
  cluster = new ClusterModel(() => this.now);
  /** When each key is due. */
  due = new Map();
  git = { assertReadable() {}, resolve: () => headSha };
  /** As in the real queue, only a hurry moves these. */
  #postponed = new Set();
  #parts;
  #reconciler;
  #handle;

  constructor(parts) {
    this.#parts = parts;
    this.restart();
  }

  /** Nothing in memory survives. */
  restart() {
    void this.stop();
    this.due = new Map();
    this.#postponed.clear();
    const { cluster, due } = this;
    const deps = {
      ...this.#parts,
      kube: cluster.client,
      runs: new RunIndex(),
      metrics: new Metrics(),
      signer: new Signer(Buffer.alloc(32)),
      git: this.git,
      downloads: { release() {} },
      audit: { record() {} },
      redactor: new Redactor(),
      log: pino({ enabled: false }),
      operatorAddress: "10.96.0.7",
      now: () => this.now,
    };
    const hurry = (key) => due.set(key, 0);
    const add = (key) => this.#postponed.has(key) || hurry(key);
    this.#reconciler = new Reconciler(deps, ({ handle }) => {
      this.#handle = handle;
      return { add, hurry, addForSpareTime: add, async stop() {} };
    });
    cluster.events = [...cluster.all("Namespace"), ...cluster.all("PullRequestRun")].map(([, object]) => ({ object }));
    this.deliver();
    this.#reconciler.start();
  }

  /** Each watch keeps its own order, and either may lag. */
  deliver(kinds = watched) {
    const events = this.cluster.events.filter(({ object }) => kinds.includes(object.kind));
    this.cluster.events = this.cluster.events.filter(
      (event) => !events.includes(event) && watched.includes(event.object.kind),
    );
    for (const { object, isGone } of events) {
      const { name, namespace } = object.metadata;
      if (object.kind === "Namespace")
        isGone ? this.#reconciler.loseNamespace(name) : this.#reconciler.seeNamespace(object);
      else isGone ? this.#reconciler.loseRun(`${namespace}/${name}`) : this.#reconciler.seeRun(object);
    }
  }

  /** As the run API does. */
  wake(key) {
    this.#reconciler.enqueue(key);
  }

  dueKeys() {
    return [...this.due].filter(([, time]) => time <= this.now).map(([key]) => key);
  }

  /** Resolves to the pass's error, if it had one. */
  async pass(key) {
    const { due } = this;
    due.delete(key);
    this.#postponed.delete(key);
    try {
      const delay = await this.#handle(key);
      if (delay !== undefined && !due.has(key)) due.set(key, this.now + delay);
    } catch (error) {
      if (error instanceof Postponed) this.#postponed.add(key);
      due.set(key, this.now + (error.waitMs ?? 0));
      return error;
    }
  }

  stop() {
    return this.#reconciler?.stop();
  }
}
