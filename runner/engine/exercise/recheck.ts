import { isDeepStrictEqual } from "node:util";
import type { FindingKind, Recheck } from "../../../crds/report.ts";
import type { Reproduction } from "../../../crds/reproduction.ts";
import { upgrades } from "../../../crds/step.ts";
import { isSameFailure } from "../../checks/failure.ts";
import { layerMocks, type PlannedWorkflow } from "../../explorers/workflow.ts";
import { budgetOf, type RunContext } from "../context.ts";
import type { Docket } from "../findings/docket.ts";
import { lostSecret, replayPasses } from "../replay.ts";
import { freshPass } from "./reproduce.ts";

/** The change may since have said that it means these, by editing a workflow or a test or by removing a file. */
const mayBeMeant: FindingKind[] = ["broken-expectation", "test-failure", "missing-asset"];
/** No further replay starts after this, so that old findings cannot cost a run its verdict. */
const budgetMs = 3 * 60_000;

/**
 * Replays what earlier commits broke and this run has not found. Not being found is no proof that it is gone, so only
 * a replay that passes makes a finding fixed. One that still fails is confirmed like any other failure.
 */
export async function recheck(
  context: RunContext,
  earlier: Reproduction[],
  docket: Docket,
  { baseIsUp }: { baseIsUp: boolean },
): Promise<Recheck[]> {
  const { head, base } = context.configs;
  async function resultOf(reproduction: Reproduction): Promise<Recheck["result"]> {
    const { workflow: steps, waived = false } = reproduction;
    // It was a failure to build or to start, and head is up.
    if (!steps) return "passed";
    if (lostSecret(reproduction) || (upgrades(steps.steps) && !baseIsUp)) return "blocked";
    const mocks = layerMocks(reproduction.mocks, head.mocks);
    const workflow: PlannedWorkflow = { ...steps, origin: "explorer", mocks, waived, baseMayBeBlocked: true };
    // It may be the only thing that reaches the changed code.
    const { result, failure: sought } = await replayPasses(context, reproduction, workflow, { metered: true });
    const isMocked = (host: string) => !isDeepStrictEqual(head.mocks?.[host], base.mocks?.[host]);
    // The fault may have been in a mock that the change has since corrected.
    const hasOwnMocks = Object.keys(reproduction.mocks ?? {}).some(isMocked);
    if (result !== "failed" || !sought || !baseIsUp || mayBeMeant.includes(sought.kind) || hasOwnMocks) return result;

    const seen = await freshPass(context, workflow);
    const failure = seen.head.failures.find((one) => isSameFailure(one, sought));
    if (failure) await docket.settle(workflow, failure, seen);
    return result;
  }

  const rechecked: Recheck[] = [];
  const hasTimeLeft = budgetOf(budgetMs);
  for (const reproduction of earlier) {
    if (!hasTimeLeft()) break;
    const { id } = reproduction.finding;
    if (docket.findings.some((found) => found.id === id && found.attribution !== "fixed")) continue;
    rechecked.push({ id, result: await resultOf(reproduction) });
  }
  return rechecked;
}
