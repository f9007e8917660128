import type { RunContext } from "../engine/context.ts";
import { baseTestFiles, type TestEdits } from "./edits.ts";
import { hasFailed, type Pass, type Passes, runPass, workflowOf } from "./pass.ts";
import type { Suite } from "./suite.ts";

/** Base's tests on head's code. Nothing when they are too many to lay over it, or did not run to their end. */
export async function runOldTests(
  context: RunContext,
  suite: Suite,
  edits: TestEdits,
  { head, base }: Passes,
): Promise<Pass | undefined> {
  const files = await baseTestFiles(context.sources, edits);
  const service = context.sides.head.service(suite.service.name);
  if (!files || !service) return undefined;
  context.progress({ state: "doing", message: "Running base's tests on head's code" });
  const workflow = workflowOf(context, suite, suite.steps.head);
  const run = () => runPass(context, "head", workflow, { prepare: () => service.supervisor.layFiles(files) });

  const first = await run();
  if (first.outcome === "blocked") return undefined;
  if (first.failed.every((failure) => hasFailed(head, failure) || hasFailed(base, failure))) return first;
  // Nothing else replays what fails only here, and one failure may be chance.
  const second = await run();
  return { ...first, failed: first.failed.filter((failure) => hasFailed(second, failure)) };
}
