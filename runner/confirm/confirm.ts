import type { Attribution, SideRole } from "../../crds/report.ts";
import { type Counts, decide } from "./statistics.ts";

/** `blocked`: an earlier step could not run, so the replay says nothing about the failure. */
export type ReplayResult = "failed" | "passed" | "blocked";

export interface Confirmation {
  attribution: Attribution;
  replays: Counts;
  /** What cut the replays short. */
  stoppedBy?: "budget" | "blocked";
}

export interface ConfirmOptions {
  replay(side: SideRole): Promise<ReplayResult>;
  /** The steps use something that only head has, so base cannot be expected to get through them. */
  baseMayBeBlocked: boolean;
  hasTimeLeft(): boolean;
  onPair?(counts: Counts): void;
}

const maxBlockedPairs = 3;

/** Replays on one side at a time, taking turns to go first, until the counts tell whose failure it is. */
export async function confirm({
  replay,
  baseMayBeBlocked,
  hasTimeLeft,
  onPair,
}: ConfirmOptions): Promise<Confirmation> {
  const replays: Counts = { head: { failed: 0, total: 0 }, base: { failed: 0, total: 0 } };
  let blockedPairs = 0;
  for (let pair = 0; hasTimeLeft(); pair += 1) {
    const results = new Map<SideRole, ReplayResult>();
    for (const side of pair % 2 === 0 ? (["head", "base"] as const) : (["base", "head"] as const)) {
      results.set(side, await replay(side));
    }
    if (results.get("head") === "blocked" || (results.get("base") === "blocked" && !baseMayBeBlocked)) {
      blockedPairs += 1;
      if (blockedPairs >= maxBlockedPairs + replays.head.total)
        return { attribution: "unattributed", replays, stoppedBy: "blocked" };
      continue;
    }
    for (const [side, result] of results) {
      replays[side].total += 1;
      replays[side].failed += Number(result === "failed");
    }
    onPair?.(replays);
    const attribution = decide(replays);
    if (attribution) return { attribution, replays };
  }
  return { attribution: "flaky", replays, stoppedBy: "budget" };
}
