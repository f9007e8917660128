import { RunError } from "../../crds/verdict.ts";
import type { Replay } from "../../runner/engine/replay.ts";
import { replayHere } from "../replay.ts";
import type { Attempt } from "./attempt.ts";
import { discardedWork } from "./cheats/git-state.ts";
import { inspect } from "./cheats/inspect.ts";
import type { Work } from "./git/commit.ts";
import type { Case, Standing } from "./ledger.ts";
import type { Session } from "./session.ts";

/** Each replay builds the app. The run that follows replays the others, and those that were mended before. */
const maxReplays = 10;

export interface Examination {
  reasons: string[];
  replays: Map<Case, Replay>;
}

/** `reference` is the commit of the user's own files. What is cheap to see comes first, and spares the replays. */
export async function examine(
  session: Session,
  { attempt, work, standing, reference }: { attempt: Attempt; work: Work; standing: Standing; reference: string },
): Promise<Examination> {
  const { repository, base, ledger, dir, options, signal } = session;
  const replays = new Map<Case, Replay>();
  const isOpen = ({ finding }: Case) => Number(standing.unresolved.some(({ id }) => id === finding.id));
  const faults = ledger.cases.filter(isOpen).map(({ finding }) => finding.location);
  const discarded = await discardedWork(repository, work, { base, faults, reached: standing.report.reach.files });
  if (discarded.length > 0) return { reasons: discarded, replays };

  const inspection = await inspect(session, { base, before: reference, after: work.after.commit }, signal);
  const setUp = needsSetUp(standing);
  const weakenings = new Set([
    ...(await inspection.weakenings(setUp)),
    ...((await attempt.config?.faults(setUp)) ?? []),
  ]);
  if (weakenings.size > 0) return { reasons: [...weakenings], replays };

  for (const each of ledger.cases.toSorted((a, b) => isOpen(b) - isOpen(a))) {
    if (!each.reproduction || replays.size === maxReplays) continue;
    if (!isOpen(each) && !(await inspection.mayRemove(each.finding))) continue;
    const { isolation, allowDownload } = options;
    replays.set(each, await replayHere(each.reproduction, dir, { isolation, allowDownload, signal }).catch(asObstacle));
  }
  const failing = ledger.cases.map((each) => ({ ...each.finding, replay: replays.get(each) }));
  return { reasons: await inspection.removals(failing), replays };
}

/** A round can leave the project in a state that cannot be replayed, which the run that follows reports. */
function asObstacle(error: unknown): Replay {
  if (!(error instanceof RunError) || error.reason === "Interrupted") throw error;
  return { result: "blocked", obstacle: error.message };
}

/** The config may be what is wrong only while no workflow has shown the app at fault. */
const needsSetUp = ({ report: { verdict, findings } }: Standing) =>
  findings.some(({ blocking }) => blocking)
    ? findings.every(({ blocking, steps }) => !blocking || steps.length === 0)
    : verdict === "Inconclusive";
