import type { Guard } from "../../../crds/memory.ts";
import type { GuardRun, Impact, Report } from "../../../crds/report.ts";
import { RunError } from "../../../crds/verdict.ts";
import { messageOf, oneLine, shorten } from "../../../lib/text.ts";
import { budgetOf, type RunContext } from "../../engine/context.ts";
import type { Docket } from "../../engine/findings/docket.ts";
import type { Down } from "../../engine/start/startup-trial.ts";
import { Change } from "../../explorers/change.ts";
import { type Standing, tryGuard } from "./guard-trial.ts";

const maxReplayed = 20;
/** No further replay starts after this, so that old bugs cannot cost a run its verdict. */
const budgetMs = 3 * 60_000;

/** Replays the mended bugs whose code the change touches or leads to. */
export async function tryGuards(
  context: RunContext,
  docket: Docket,
  { down, impact }: { down: Down; impact?: Impact },
): Promise<Report["guards"]> {
  const all = context.memory?.guards ?? [];
  if (all.length === 0) return undefined;
  const { head, base } = context.sources;
  const change = await Change.between(context.sources);
  const renamed = (await head.changesSince(base)).flatMap(({ paths }) => [paths.base ?? [], paths.head ?? []].flat());
  const due = dueGuards(all, [...renamed, ...change.files.map(({ path }) => path)], impact);

  const hasTimeLeft = budgetOf(budgetMs);
  let replayed = 0;
  async function standingOf(guard: Guard): Promise<Standing> {
    const found = docket.findings.find(({ id, attribution }) => id === guard.id && attribution === "introduced");
    if (found) return { result: "back", finding: found };
    if (down.head || down.base) return { result: "not-run", detail: `${down.head ? "head" : "base"} is not up` };
    if (replayed === maxReplayed) return { result: "not-run", detail: `a run replays ${maxReplayed} guards at most` };
    if (!hasTimeLeft()) return { result: "not-run", detail: "the time for guards ran out" };
    replayed += 1;
    context.progress({ state: "doing", message: `Replaying a mended bug: ${shorten(oneLine(guard.title), 80)}` });
    return tryGuard({ context, docket, change }, guard).catch((error) => {
      if (error instanceof RunError || context.signal.aborted) throw error;
      return { result: "stale", detail: `it could not be replayed: ${messageOf(error)}` };
    });
  }

  const entries: GuardRun[] = [];
  for (const guard of due) {
    const { id, title, origin } = guard;
    const { result, finding, detail } = await standingOf(guard);
    if (finding) finding.remembered ??= origin;
    entries.push({ id, title, origin, result, finding: finding?.id, detail: detail && shorten(oneLine(detail), 300) });
  }
  return { entries, unrelated: all.length - due.length };
}

/** Those that can block come first, since one cause is one finding. Then the directly touched, and then the newest. */
function dueGuards(guards: Guard[], changed: string[], impact?: Pick<Impact, "entries">): Guard[] {
  const touched = new Set(changed);
  const reached = new Set(impact?.entries.map(({ file }) => file));
  const isTouched = ({ files }: Guard) => files.some((file) => touched.has(file));
  return guards
    .filter((guard) => isTouched(guard) || guard.files.some((file) => reached.has(file)))
    .reverse()
    .sort(
      (a, b) =>
        Number(a.advisory ?? false) - Number(b.advisory ?? false) || Number(isTouched(b)) - Number(isTouched(a)),
    );
}
