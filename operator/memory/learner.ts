import { isDeepStrictEqual } from "node:util";
import type { Deps } from "../deps.ts";
import { KeyedQueue } from "../queue/keyed-queue.ts";
import { canonicalRepository } from "../repository.ts";
import { changeMemory } from "./change.ts";
import { learnFromGitHub } from "./feedback/learn.ts";
import { dismissedOn } from "./feedback/ledger.ts";

export type MemoryDeps = Pick<Deps, "store" | "github" | "log" | "audit" | "now">;

type OnDismissals = (repository: string, pull: number) => void;

/** Learning has a queue of its own, and leaves half of the rate limit alone, so that it holds up no run. */
export class Learner {
  readonly #queue: KeyedQueue;
  readonly #stopping = new AbortController();

  constructor(deps: MemoryDeps, onDismissals: OnDismissals) {
    this.#queue = new KeyedQueue({
      concurrency: 2,
      backoff: { firstMs: 5000, longestMs: 900_000 },
      handle: (repository) => learn(repository, deps, onDismissals, this.#stopping.signal),
      onError: (repository, err) => deps.log.warn({ repository, err }, "Could not learn from feedback"),
    });
  }

  look(repository: string): void {
    this.#queue.add(canonicalRepository(repository).toLowerCase());
  }

  stop(): Promise<void> {
    this.#stopping.abort();
    return this.#queue.stop();
  }
}

export async function learn(
  repository: string,
  { store, github, log, audit, now }: MemoryDeps,
  onDismissals: OnDismissals,
  signal?: AbortSignal,
): Promise<undefined> {
  const remote = github.remote(repository, { canWait: true });
  let before = await store.memory.read(repository);
  for await (const { pull, change } of learnFromGitHub(remote, before, { now: now() })) {
    const after = await changeMemory(repository, { store, audit }, change);
    const [had, has] = [before, after].map(({ rules, dismissed }) => [...rules, ...dismissed].map(({ id }) => id));
    const [learned, dropped] = [has?.filter((id) => !had?.includes(id)), had?.filter((id) => !has?.includes(id))];
    if (learned?.length || dropped?.length) log.info({ repository, pull, learned, dropped }, "Learned from feedback");
    if (pull && !isDeepStrictEqual(dismissedOn(before, pull), dismissedOn(after, pull))) onDismissals(repository, pull);
    before = after;
    if (signal?.aborted) return;
  }
}
