import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import { findPull, openPulls } from "../github/pulls.ts";
import { threadKey, threadOf } from "../publish/thread.ts";
import { KeyedQueue } from "../queue/keyed-queue.ts";
import { changeMemory } from "./change.ts";
import type { MemoryDeps } from "./learner.ts";
import { withMerge, withoutChange } from "./pending.ts";

const pollMs = 60_000;

export const changeOf = (pull: number): string => `#${pull}`;

/** Follows the pull requests that have left something pending until they close, whether or not anything watches them. */
export class Merges {
  readonly #deps: MemoryDeps;
  readonly #queue: KeyedQueue;

  constructor(deps: MemoryDeps) {
    this.#deps = deps;
    this.#queue = new KeyedQueue({
      concurrency: 2,
      backoff: { firstMs: 5000, longestMs: 900_000 },
      handle: async (repository) => ((await settleMerges(repository, deps)) > 0 ? pollMs : undefined),
      onError: (repository, err) => deps.log.warn({ repository, err }, "Could not look for merged fixes"),
    });
  }

  /** A run that starts should know of the latest merge, and one that has ended may have left something. */
  see(run: PullRequestRun): void {
    const thread = run.status.headSha && run.status.phase !== "Running" && threadOf(run);
    if (thread) this.#follow(thread.repository);
  }

  /** Takes up what was merged while the operator was down. */
  sweep(): Promise<void> {
    return this.#deps.store.threads.sweep(({ thread }) => {
      this.#follow(thread.repository);
      return false;
    });
  }

  stop(): Promise<void> {
    return this.#queue.stop();
  }

  #follow(repository: string): void {
    if (this.#deps.github.hosts(repository)) this.#queue.add(repository.toLowerCase());
  }
}

/** Only GitHub's word promotes what is pending. Resolves to the number of changes that still are. */
export async function settleMerges(repository: string, { store, github, log, audit }: MemoryDeps): Promise<number> {
  let { pending } = await store.memory.read(repository);
  if (pending.length === 0) return 0;
  const remote = github.remote(repository, { canWait: true });
  const open = (await openPulls(remote)).map(({ number }) => changeOf(number));
  for (const { change } of pending.filter((one) => !open.includes(one.change))) {
    const number = Number(/^#(\d+)$/.exec(change)?.[1]);
    const pull = number ? await findPull(remote, number) : undefined;
    if (pull?.isOpen) continue;
    const record = await store.threads.read(threadKey({ repository, number, name: "trialrun" }));
    // The run of the merged commit has yet to say whether the fix holds.
    if (pull?.isMerged && record?.openSha === pull.head.sha) continue;
    const origin = { kind: "merge", label: change, url: `${repository}/pull/${number}` } as const;
    ({ pending } = await changeMemory(repository, { store, audit }, (memory) =>
      pull?.isMerged ? withMerge(memory, change, { head: pull.head.sha, origin }) : withoutChange(memory, change),
    ));
    log.info({ repository, number, isMerged: Boolean(pull?.isMerged) }, "Settled what a pull request had left");
  }
  return pending.length;
}
