import type { V1Namespace } from "@kubernetes/client-node";
import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import { keyOf } from "../kube/runs.ts";
import { buildSuffix } from "../manifests/sandbox.ts";
import { canonicalRepository } from "../repository.ts";
import { waitsForPlace } from "../run/lifetime.ts";
import type { Settings } from "../settings.ts";
import { FairQueue } from "./fair-queue.ts";
import { nameOf } from "./namespaces.ts";

/** To tell every run of every move would take writes in the square of the queue's length. */
const correctionsAtOnce = 10;
export const correctEveryMs = 5000;

export interface Standing {
  position: number;
  limit: "maxRuns" | "maxRunsPerRepository";
}

/** Decides which runs may have a sandbox. It stores nothing: status and the namespaces say who holds a place. */
export class Admission {
  readonly #queue: FairQueue;
  readonly #wake: (runKey: string) => void;
  /** What each waiting run's status is to say. */
  readonly #shown = new Map<string, Standing>();
  #isOpen = false;

  constructor(limits: Settings["queue"], wake: (runKey: string) => void) {
    this.#queue = new FairQueue(limits);
    this.#wake = wake;
  }

  /** Once every run and namespace that exists has been counted. */
  open(): void {
    this.#isOpen = true;
    this.#grant();
  }

  /** `namespaces` are those of the run that take room. A run that is gone may still have some. */
  count(key: string, run: PullRequestRun | undefined, namespaces: V1Namespace[]): void {
    const { namespace, verdict, startTime = "" } = run?.status ?? {};
    const names = [...namespaces.map(nameOf), ...(namespace && !verdict ? [namespace] : [])];
    const waits = run !== undefined && waitsForPlace(run);
    const holds = new Set(names.map((name) => name.replace(new RegExp(`${buildSuffix}$`), ""))).size;
    const isNews = waits || holds > 0 || this.#queue.hasPlace(key);
    this.#queue.set(key, { repository: shareOf(run), holds, waitsSince: waits ? Date.parse(startTime) : undefined });
    if (!waits) this.#shown.delete(key);
    if (isNews) this.#grant();
  }

  /** Nothing for a run that has not been counted as waiting. */
  standingOf(run: PullRequestRun): Standing | "granted" | undefined {
    const key = keyOf(run);
    if (this.#queue.isGranted(key)) return "granted";
    const standing = this.#shown.get(key) ?? this.#standings().get(key);
    if (standing) this.#shown.set(key, standing);
    return standing;
  }

  hasPlace(key: string): boolean {
    return this.#queue.hasPlace(key);
  }

  get length(): number {
    return this.#queue.waiting().length;
  }

  /** Wakes the few runs whose status is furthest from the truth. */
  correctPositions(): void {
    const corrections = [...this.#standings()].flatMap(([key, standing]) => {
      const shown = this.#shown.get(key) ?? standing;
      const error = Math.abs(shown.position - standing.position) + Number(shown.limit !== standing.limit);
      return error > 0 ? [{ key, standing, weight: error / standing.position }] : [];
    });
    for (const { key, standing } of corrections.sort((a, b) => b.weight - a.weight).slice(0, correctionsAtOnce)) {
      this.#shown.set(key, standing);
      this.#wake(key);
    }
  }

  #standings(): Map<string, Standing> {
    return new Map(this.#queue.waiting().map(({ key, limit }, index) => [key, { position: index + 1, limit }]));
  }

  #grant(): void {
    if (this.#isOpen) for (const key of this.#queue.grant()) this.#wake(key);
  }
}

/** One repository has one share, however it is spelt. */
const shareOf = (run: PullRequestRun | undefined) =>
  run && URL.canParse(run.spec.repository) ? canonicalRepository(run.spec.repository).toLowerCase() : "";
