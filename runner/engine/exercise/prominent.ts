import type { Difference } from "../../../crds/report.ts";
import { oneLine, shorten, truncate } from "../../../lib/text.ts";
import { idOf } from "../../checks/failure.ts";
import { failureIn, isOnBase } from "../../confirm/attempt.ts";
import type { RunContext } from "../context.ts";
import { titleOf } from "../findings/finding.ts";
import { freshPass, type Reproduced } from "./reproduce.ts";

/** A failure of head that the change may mean. It blocks nothing, so one more pass that shows it is enough. */
export async function prominentDifference(
  context: RunContext,
  { workflow, failure }: Reproduced,
  intent: string,
): Promise<Difference[]> {
  const again = await freshPass(context, workflow);
  const step = workflow.steps[failure.stepIndex];
  if (!step || !failureIn(again.head, failure) || isOnBase(again.base, failure)) return [];
  return [
    {
      kind: "behaviour",
      prominent: shorten(oneLine(intent), 300),
      workflow: workflow.name,
      step,
      title: titleOf(failure, workflow),
      base: truncate(failure.expected, 2000),
      head: truncate(failure.actual, 2000),
      evidence: await context.recorder.fileAttempts(`difference-${idOf(failure)}`, again, failure.stepIndex),
    },
  ];
}
