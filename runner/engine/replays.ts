import type { SideRole } from "../../crds/report.ts";
import { shorten } from "../../lib/text.ts";
import type { Failure } from "../checks/failure.ts";
import { type Confirmation, type ConfirmOptions, confirm } from "../confirm/confirm.ts";
import type { RunContext } from "./context.ts";

/** For one failure. It lets a slow build end as unresolved, not as a run that timed out. */
const budgetMs = 10 * 60_000;

export const noReplays: Confirmation = {
  attribution: "unattributed",
  replays: { head: { failed: 0, total: 0 }, base: { failed: 0, total: 0 } },
};

/** Confirms a failure with the other side stopped during each replay, so that neither can starve the other. */
export function confirmOnSides(
  { sides, progress }: RunContext,
  failure: Failure,
  { replay, baseMayBeBlocked }: Pick<ConfirmOptions, "replay" | "baseMayBeBlocked">,
): Promise<Confirmation> {
  const deadline = Date.now() + budgetMs;
  const say = (counts: string) =>
    progress({ state: "doing", message: `Replaying${counts}: ${shorten(failure.title, 80)}` });
  say("");
  return confirm({
    baseMayBeBlocked,
    hasTimeLeft: () => Date.now() < deadline,
    onPair: ({ head, base }) =>
      say(` (failed on head ${head.failed}/${head.total}, base ${base.failed}/${base.total})`),
    replay: async (role: SideRole) => {
      await sides[role === "head" ? "base" : "head"].stop();
      return replay(role);
    },
  });
}
