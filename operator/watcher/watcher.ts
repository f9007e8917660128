import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import type { WatchedRepository } from "../../crds/watched-repository.ts";
import { parseDuration } from "../../lib/duration.ts";
import { watchedDeleted, watchedEntries } from "../audit/resources.ts";
import type { Deps } from "../deps.ts";
import { objectPath } from "../kube/paths.ts";
import { keyOf } from "../kube/runs.ts";
import { Learner } from "../memory/learner.ts";
import { KeyedQueue } from "../queue/keyed-queue.ts";
import { isSameRepository } from "../repository.ts";
import { watcherOf } from "../run/owner.ts";
import { recordLifeMs } from "../store/pull-records.ts";
import { obstacleTo, poll } from "./poll.ts";
import { syncPull } from "./sync.ts";

interface Followed {
  uid: string;
  generation: number;
  repository: string;
  learns?: boolean;
  /** What the last poll saw of each pull request. */
  marks: Map<number, string>;
}

/** Polls and webhooks only say which pull requests to look at. One queue does the looking. */
export class Watcher {
  readonly #deps: Deps;
  readonly #followed = new Map<string, Followed>();
  readonly #pullOfRun = new Map<string, string>();
  readonly #polls: KeyedQueue;
  readonly #pulls: KeyedQueue;
  readonly #learner: Learner;

  constructor(deps: Deps, onTermsChanged: (runKey: string) => void) {
    this.#deps = deps;
    this.#learner = new Learner(deps, (repository, number) => this.notify(repository, number));
    const backoff = { firstMs: 1000, longestMs: 120_000 };
    this.#polls = new KeyedQueue({
      concurrency: 2,
      backoff,
      handle: (key) => this.#poll(key),
      onError: (watched, err) => deps.log.warn({ watched, err }, "Could not poll"),
    });
    this.#pulls = new KeyedQueue({
      concurrency: 4,
      backoff,
      handle: async (key) => {
        const [watchedKey = "", number] = key.split("#");
        const watched = await this.#find(watchedKey);
        return watched && !obstacleTo(watched, deps)
          ? syncPull(watched, Number(number), deps, onTermsChanged)
          : undefined;
      },
      onError: (pull, err) => deps.log.warn({ pull, err }, "Could not follow a pull request"),
    });
  }

  see(watched: WatchedRepository): void {
    const { uid, generation } = watched.metadata;
    const known = this.#followed.get(keyOf(watched));
    // Its own status is no news.
    if (known?.uid === uid && known.generation === generation) return;
    const { audit, settings } = this.#deps;
    if (known && known.uid !== uid) audit.record(watchedDeleted(keyOf(watched), known.repository));
    for (const entry of watchedEntries(watched, settings)) audit.record(entry);
    this.#followed.set(keyOf(watched), { uid, generation, repository: watched.spec.repository, marks: new Map() });
    this.#polls.hurry(keyOf(watched));
  }

  /** The next poll finds that it is gone. */
  lose(watchedKey: string): void {
    this.#polls.hurry(watchedKey);
  }

  /** A run that has ended may be stale, or due for pruning. */
  seeRun(run: PullRequestRun): void {
    const { metadata, spec, status } = run;
    const watcher = watcherOf(run);
    if (!watcher || !spec.pullRequest) return;
    const pull = `${metadata.namespace}/${watcher.name}#${spec.pullRequest}`;
    this.#pullOfRun.set(keyOf(run), pull);
    if (status.verdict) this.#pulls.add(pull);
  }

  /** Its pull request may still want one. */
  loseRun(runKey: string): void {
    const pull = this.#pullOfRun.get(runKey);
    this.#pullOfRun.delete(runKey);
    if (pull) this.#pulls.add(pull);
  }

  /** Says whether anything watches the repository. */
  notify(repository: string, number: number): boolean {
    const watchers = this.#watching(repository);
    for (const [key] of watchers) this.#pulls.add(`${key}#${number}`);
    return watchers.length > 0;
  }

  /** Says whether anything learns from the repository. */
  hear(repository: string): boolean {
    const learns = this.#watching(repository).some(([, followed]) => followed.learns);
    if (learns) this.#learner.look(repository);
    return learns;
  }

  sweep(): Promise<void> {
    return this.#deps.store.watched.sweep((_, writtenAt) => writtenAt < this.#deps.now() - recordLifeMs);
  }

  async stop(): Promise<void> {
    await Promise.all([this.#polls.stop(), this.#pulls.stop(), this.#learner.stop()]);
  }

  #watching(repository: string): [string, Followed][] {
    return [...this.#followed].filter(([, followed]) => isSameRepository(followed.repository, repository));
  }

  async #poll(key: string): Promise<number | undefined> {
    const followed = this.#followed.get(key);
    const watched = await this.#find(key);
    if (!watched || !followed) {
      if (followed && this.#followed.get(key) === followed) {
        this.#followed.delete(key);
        this.#deps.audit.record(watchedDeleted(key, followed.repository));
      }
      return undefined;
    }
    const marks = await poll(watched, this.#deps);
    for (const number of new Set([...marks.keys(), ...followed.marks.keys()])) {
      if (marks.get(number) !== followed.marks.get(number)) this.#pulls.add(`${key}#${number}`);
    }
    followed.marks = marks;
    followed.learns = watched.spec.learn !== false && !obstacleTo(watched, this.#deps);
    if (followed.learns) this.#learner.look(followed.repository);
    return parseDuration(watched.spec.pollInterval);
  }

  async #find(key: string): Promise<WatchedRepository | undefined> {
    const [namespace, name = ""] = key.split("/");
    const watched = await this.#deps.kube.find<WatchedRepository>(objectPath("WatchedRepository", { namespace, name }));
    return watched?.metadata.deletionTimestamp ? undefined : watched;
  }
}
