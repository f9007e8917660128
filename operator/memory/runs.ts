// Memory as a run meets it. Trouble here costs only the memory, but an outage is waited out.
import type { Memory, Recall } from "../../crds/memory.ts";
import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import type { Report } from "../../crds/report.ts";
import type { AuditEntry } from "../audit/entry.ts";
import { threadOf } from "../publish/thread.ts";
import { attemptIdOf } from "../run/attempt-id.ts";
import { watcherOf } from "../run/owner.ts";
import { StoreUnavailable } from "../store/errors.ts";
import { changeMemory } from "./change.ts";
import type { MemoryDeps } from "./learner.ts";
import { recallOf } from "./lessons.ts";
import { changeOf } from "./merges.ts";
import { maxGuardBytes, withRun } from "./pending.ts";

type Deps = Pick<MemoryDeps, "store" | "log" | "audit">;

/** Of reproductions in one plan. */
export const maxRecalledBytes = 4 * 1024 * 1024;

/** Without its dismissals, a run could blame a change for what the team has turned down. */
const logged = (message: string, repository: string, log: Deps["log"]) => (err: unknown) => {
  if (err instanceof StoreUnavailable) throw err;
  log.error({ repository, err }, message);
  return undefined;
};

export const readMemory = (repository: string, { store, log }: Deps): Promise<Memory | undefined> =>
  store.memory.read(repository).catch(logged("Could not read memory", repository, log));

/** Nothing when it could not be written. */
export const updateMemory = (
  repository: string,
  deps: Deps,
  change: (memory: Memory) => Memory | Promise<Memory>,
  actor?: AuditEntry["actor"],
): Promise<Memory | undefined> =>
  changeMemory(repository, deps, change, actor).catch(logged("Could not write memory", repository, deps.log));

/** With the newest guards that fit. */
export async function recallFor(repository: string, deps: Deps): Promise<Recall | undefined> {
  const memory = await readMemory(repository, deps);
  if (!memory) return undefined;
  let room = maxRecalledBytes;
  const fitting = memory.guards.toReversed().filter(({ reproduction }) => {
    room -= Buffer.byteLength(reproduction);
    return room >= 0;
  });
  return { ...recallOf(memory), guards: fitting.toReversed() };
}

/**
 * Whoever picks a run's config or base picks what it finds. A fork's earlier commits are never merged, and their steps
 * would be replayed in later runs, so they count only under a watcher, where a maintainer approves each.
 */
export async function rememberRun(run: PullRequestRun, report: Report, deps: Deps): Promise<void> {
  const thread = threadOf(run);
  if (thread?.name !== "trialrun" || !(run.status.ownCommits || watcherOf(run))) return;
  const { evidence } = deps.store.attempt(attemptIdOf(run));
  const read = (path: string) => evidence.read(path, maxGuardBytes + 1);
  const change = changeOf(thread.number);
  await updateMemory(thread.repository, deps, (memory) => withRun(memory, { change, report, read, now: Date.now() }));
}
