import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "../../lib/log.ts";
import { hasCode, type KubeClient } from "../kube/client.ts";
import { collectionPath, objectPath } from "../kube/paths.ts";

interface LeaseObject {
  metadata: { name: string; namespace: string; resourceVersion?: string };
  spec?: { holderIdentity?: string; leaseDurationSeconds?: number; leaseTransitions?: number; acquireTime?: string };
}

export interface LeaseOptions {
  name: string;
  namespace: string;
  pod: { name: string; address: string };
  /** Others wait this long for a silent holder, which itself gives up after two thirds of it. */
  durationMs?: number;
}

/** The API server takes exactly six digits of a second. */
const microTime = () => new Date().toISOString().replace("Z", "000Z");

/** Picks one leader among the replicas. Each judges time by its own clock alone, so clocks need not agree. */
export class Lease {
  readonly #kube: KubeClient;
  readonly #log: Logger;
  readonly #metadata: LeaseObject["metadata"];
  readonly #identity: string;
  readonly #durationMs: number;
  readonly #stopping = new AbortController();
  #seen?: { lease: LeaseObject; at: number };
  #renewedAt = 0;
  #renewing?: Promise<unknown>;

  constructor(kube: KubeClient, log: Logger, { name, namespace, pod, durationMs = 15_000 }: LeaseOptions) {
    this.#kube = kube;
    this.#log = log;
    this.#metadata = { name, namespace };
    this.#identity = `${pod.name}_${pod.address}`;
    this.#durationMs = durationMs;
  }

  /** Of the pod that held the Lease when it was last read. */
  get leaderAddress(): string | undefined {
    return this.#seen?.lease.spec?.holderIdentity?.split("_")[1];
  }

  /** Resolves once this replica leads. */
  async acquire(): Promise<void> {
    while (!(await this.#claim())) await sleep(this.#durationMs / 15, undefined, { signal: this.#stopping.signal });
  }

  /** Renews the Lease. Resolves when this replica must stop at once, which is before any other can have taken over. */
  async lost(): Promise<void> {
    const leftMs = () => Math.max(0, this.#renewedAt + (this.#durationMs * 2) / 3 - performance.now());
    while (leftMs() > 0 && this.#isHolder()) {
      const renewal = sleep(this.#durationMs / 5).then(() => {
        if (!this.#stopping.signal.aborted) this.#renewing = this.#claim();
        return this.#renewing;
      });
      await Promise.race([renewal, sleep(leftMs(), undefined, { ref: false })]);
    }
    this.#stopping.abort();
  }

  /** Lets another take over at once. Call it when nothing more will be written. */
  async release(): Promise<void> {
    this.#stopping.abort();
    await this.#renewing;
    const lease = this.#seen?.lease;
    if (!lease || !this.#isHolder()) return;
    const released = { ...lease, spec: { ...lease.spec, holderIdentity: "" } };
    await this.#kube.replace(objectPath("Lease", this.#metadata), released).catch((err) => {
      this.#log.warn({ err }, "Could not release the Lease");
    });
  }

  #isHolder(): boolean {
    return this.#seen?.lease.spec?.holderIdentity === this.#identity;
  }

  /** Takes or renews the Lease, unless another holds it. */
  async #claim(): Promise<boolean> {
    const startedAt = performance.now();
    try {
      const lease = await this.#read();
      if (!this.#isHolder() && !this.#isFree()) return false;
      const { acquireTime, leaseTransitions = 0 } = lease.spec ?? {};
      const spec = {
        holderIdentity: this.#identity,
        leaseDurationSeconds: Math.ceil(this.#durationMs / 1000),
        renewTime: microTime(),
        acquireTime: this.#isHolder() ? acquireTime : microTime(),
        leaseTransitions: leaseTransitions + Number(!this.#isHolder()),
      };
      this.#see(await this.#kube.replace(objectPath("Lease", this.#metadata), { ...lease, spec }));
      this.#renewedAt = startedAt;
      return true;
    } catch (err) {
      // A conflict means that another replica was quicker.
      if (!hasCode(err, 409)) this.#log.warn({ err }, "Could not reach the Lease");
      return false;
    }
  }

  async #read(): Promise<LeaseObject> {
    const path = objectPath("Lease", this.#metadata);
    const found = await this.#kube.find<LeaseObject>(path);
    if (found) return this.#see(found);
    // Whoever held a Lease that was deleted may not have noticed yet.
    const spec = this.#seen?.lease.spec;
    await this.#kube.ensure(collectionPath("Lease", this.#metadata.namespace), { metadata: this.#metadata, spec });
    return this.#see(await this.#kube.get<LeaseObject>(path));
  }

  #see(lease: LeaseObject): LeaseObject {
    if (lease.metadata.resourceVersion !== this.#seen?.lease.metadata.resourceVersion)
      this.#seen = { lease, at: performance.now() };
    return lease;
  }

  #isFree(): boolean {
    const { holderIdentity, leaseDurationSeconds = 0 } = this.#seen?.lease.spec ?? {};
    return !holderIdentity || performance.now() - (this.#seen?.at ?? 0) > leaseDurationSeconds * 1000;
  }
}
