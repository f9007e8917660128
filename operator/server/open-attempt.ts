import type { RunIndex } from "../kube/run-index.ts";
import type { AttemptId } from "../run/attempt-id.ts";
import type { Grant } from "../store/attempt-files.ts";
import type { ServerDeps } from "./deps.ts";

/** Status says so before the reconciler has withdrawn the grant, which a crash or a failing store can put off. */
function statusHasMovedOn(runs: RunIndex, { uid, attempt }: AttemptId): boolean {
  const run = runs.byUid(uid);
  if (!run) return runs.isSynced;
  // The index may lag, and then still has an earlier attempt.
  return run.attempt === attempt ? run.verdict !== undefined : (run.attempt ?? 0) > attempt;
}

/** Nothing once the attempt has ended, in whichever way. */
export async function grantIfOpen(
  { store, runs }: Pick<ServerDeps, "store" | "runs">,
  id: AttemptId,
): Promise<Grant | undefined> {
  if (statusHasMovedOn(runs, id)) return undefined;
  const { grant, submission, report } = store.attempt(id);
  const [granted, ...ends] = await Promise.all([grant.read(), submission.exists(), report.exists()]);
  return ends.includes(true) ? undefined : granted;
}
