import type { Outcome, SideRole } from "../../../crds/report.ts";
import type { Ground } from "../../explorers/explorer.ts";
import { compareLint } from "../../suites/compare-lint.ts";
import { type Bench, compareTests, untried } from "../../suites/compare-tests.ts";
import { altersOldTests, readTestEdits } from "../../suites/edits.ts";
import { obstacleTo, ranNoTest } from "../../suites/obstacles.ts";
import { type Pass, passOnBoth, runPass, workflowOf } from "../../suites/pass.ts";
import { reviewSuite } from "../../suites/review-suite.ts";
import { findSuites, type Suite } from "../../suites/suite.ts";
import { describeEdits, listTests } from "../../suites/wording.ts";
import { isAlone } from "../alone.ts";
import { type RunContext, sideRoles } from "../context.ts";
import type { Docket } from "../findings/docket.ts";
import { together, type Yield } from "./yield.ts";

/** Base has no pass when the change adds the suite. */
type FirstPasses = { head: Pass; base?: Pass };

/** Runs the project's own tests and linters on both sides. */
export async function trySuites(context: RunContext, { change }: Ground, docket: Docket): Promise<Partial<Yield>> {
  const edits = await readTestEdits(context.sources, ".");
  const parts: Partial<Yield>[] = [{ notes: altersOldTests(edits) ? [describeEdits(edits)] : [] }];
  for (const [index, suite] of (await findSuites(context)).entries()) {
    parts.push(await trySuite({ context, docket, change }, suite, `suite-${index + 1}`));
  }
  return together(parts);
}

async function trySuite(bench: Bench, suite: Suite, evidenceFolder: string): Promise<Yield> {
  const { context } = bench;
  const { name, steps } = suite;
  context.progress({ state: "doing", message: `${name}: ${steps.head.run}` });
  const passes = await firstPasses(context, suite);
  const { head, base } = passes;
  const obstacles = obstaclesIn(suite, passes);
  const outcomeOn = (role: SideRole): Outcome => (obstacles[role] ? "blocked" : (passes[role]?.outcome ?? "not-run"));
  // Test runners compile code, and run it in workers and contexts of their own, where reach may not see it.
  if (suite.kind === "test") context.reach.admitGaps();
  context.progress({ state: head.outcome === "passed" ? "done" : "failed", message: name });

  const evidence = await context.recorder.fileAttempts(evidenceFolder, { head: head.attempt, base: base?.attempt });
  const outcomes = { head: outcomeOn("head"), base: outcomeOn("base") };
  const ran = { runs: [{ name, origin: "explorer" as const, waived: false, steps: 1, ...outcomes, evidence }] };
  const blocked = sideRoles.find((role) => obstacles[role]);
  if (blocked) return together([ran, untried(name, `"${steps[blocked]?.run}" on ${blocked}: ${obstacles[blocked]}`)]);
  if (isAlone(context.sides)) return together([ran, await reviewSuite(bench, suite, head)]);
  if (!base) {
    const notes =
      head.failed.length > 0 ? [`The change adds "${steps.head.run}", which fails: ${listTests(head.failed)}.`] : [];
    return together([ran, { notes }]);
  }

  const origin = { kind: "tests" as const, workflow: name, step: steps.head, evidence };
  const run = { suite, passes: { head, base }, origin };
  if (suite.kind === "lint") return together([ran, compareLint(run)]);
  return together([ran, await compareTests(bench, run, await readTestEdits(context.sources, suite.service.dir))]);
}

async function firstPasses(context: RunContext, suite: Suite): Promise<FirstPasses> {
  const head = workflowOf(context, suite, suite.steps.head);
  if (!suite.steps.base || isAlone(context.sides))
    return { head: await runPass(context, "head", head, { metered: true }) };
  return passOnBoth(context, { head, base: workflowOf(context, suite, suite.steps.base) });
}

/** Why a side's pass says nothing about the change. A suite that base runs and head cannot load says a lot. */
function obstaclesIn({ kind }: Suite, { head, base }: FirstPasses): Partial<Record<SideRole, string>> {
  const isDead = kind === "test" && ranNoTest(head) && (!base || ranNoTest(base));
  const obstacleOf = (pass: Pass) =>
    obstacleTo(pass) ?? (isDead ? `it fails before any test passes (${pass.failed[0]?.actual})` : undefined);
  return { head: obstacleOf(head), base: base && obstacleOf(base) };
}
