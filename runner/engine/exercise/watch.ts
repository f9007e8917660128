import { isDeepStrictEqual } from "node:util";
import { parseDuration } from "../../../lib/duration.ts";
import type { Attempt } from "../../confirm/attempt.ts";
import { findDifferences } from "../../differences/differences.ts";
import { Change } from "../../explorers/change.ts";
import { watchName } from "../../explorers/startup-watch.ts";
import type { PlannedWorkflow } from "../../explorers/workflow.ts";
import { isAlone } from "../alone.ts";
import type { RunContext } from "../context.ts";
import type { Discovery } from "../passes/discovery.ts";
import { passOf } from "./compare.ts";
import { discover } from "./workflow-trial.ts";

const schedules = /timer|timeout|interval|schedul|cron|sleep|ticker|thread|worker|background[ _]?(job|task)/i;

/** First passes that were made before their workflow's turn. */
export type PassesAhead = Map<PlannedWorkflow, Discovery>;

/**
 * Spends the start-up watch's wait on the workflow after it, and then waits only for what is left. The watch still has
 * its own turn where anything fails or differs, and where the change is near a timer or runs at start-up: a job may fail
 * only until the first request has come.
 */
export async function watchDuringWorkflow(context: RunContext, [watch, next]: PlannedWorkflow[]): Promise<PassesAhead> {
  const [pause, ...asks] = watch?.name === watchName && watch.origin === "explorer" ? watch.steps : [];
  if (!watch || !next || !pause || !("wait" in pause) || isAlone(context.sides) || !leavesServersAlone(next, watch))
    return new Map();
  const { files } = await Change.between(context.sources);
  if (files.some(({ isInert, vicinity }) => !isInert && schedules.test(vicinity))) return new Map();
  context.progress({ state: "doing", message: `Watching the app through its first workflow: ${next.name}` });
  const seen = await discover(context, next, { baseIsUp: true });
  const ahead = new Map([[next, seen]]);
  const changesStartUp = seen.head.steps.some(({ ran = [] }) => ran.some(({ atStartUp }) => atStartUp));
  if (changesStartUp || !isCalm(seen)) return ahead;

  const startedAt = Math.max(
    ...[seen.head, seen.base].map((pass) => pass?.steps[0]?.observation.startedAt ?? Date.now()),
  );
  const leftMs = Math.max(0, parseDuration(pause.wait) - (Date.now() - startedAt));
  const rest = { ...watch, steps: [{ wait: `${Math.floor(leftMs / 1000)}s${leftMs % 1000}ms` }, ...asks] };
  const after = await discover(context, rest, { baseIsUp: true, onUsedData: true });
  const isAlike = after.base && findDifferences(rest.steps, [passOf(after.base)], [passOf(after.head)]).length === 0;
  return isCalm(after) && isAlike ? ahead.set(watch, after) : ahead;
}

const leavesServersAlone = ({ steps, env = {}, mocks }: PlannedWorkflow, watch: PlannedWorkflow) =>
  isDeepStrictEqual([env, mocks], [{}, watch.mocks]) &&
  !steps.some((step) => "start" in step || ("run" in step && step.tests));

/** A timer's call lands in whichever step is under way, so the sides must have made the very same ones. */
function isCalm({ head, base }: Discovery): boolean {
  const callsOf = ({ steps }: Attempt) =>
    steps.flatMap(({ observation }) => observation.calls.map(({ host, request, detail }) => [host, request, detail]));
  return (
    base !== undefined &&
    [head, base].every(({ failures, blocked }) => failures.length === 0 && !blocked) &&
    isDeepStrictEqual(callsOf(head), callsOf(base))
  );
}
