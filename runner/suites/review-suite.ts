import { together, type Yield } from "../engine/exercise/yield.ts";
import { noReplays } from "../engine/passes/replays.ts";
import { examineTest } from "./broken-tests.ts";
import { type Bench, surestFirst, untried } from "./compare-tests.ts";
import { lackBehind, mayBeAboutStyle } from "./obstacles.ts";
import { type Failed, noPass, type Pass, workflowOf } from "./pass.ts";
import type { Suite } from "./suite.ts";
import { failureLines, listTests } from "./wording.ts";

/** Sorts out what failed in a review, which has no base to compare with. The failing tests become one finding. */
export async function reviewSuite(bench: Bench, suite: Suite, pass: Pass): Promise<Partial<Yield>> {
  if (pass.outcome !== "failed") return {};
  const stranded = pass.failed.filter(lackBehind);
  const [first, ...others] = surestFirst(pass.failed.filter((failure) => !stranded.includes(failure)));
  if (suite.kind === "lint" || (first && mayBeAboutStyle(first, suite.script, pass)))
    return { notes: [`"${suite.steps.head.run}" fails, and names no failing test.`] };
  const [lack] = stranded.map(lackBehind);
  return together([
    first ? await settleFailing(bench, suite, pass, [first, ...others]) : {},
    lack ? untried(listTests(stranded), `it needs ${lack}`) : {},
  ]);
}

async function settleFailing(
  { context, docket }: Bench,
  suite: Suite,
  pass: Pass,
  failed: [Failed, ...Failed[]],
): Promise<Partial<Yield>> {
  const [failure, ...others] = failed;
  const ruling = await examineTest(context, suite, failure, { head: pass, base: noPass() });
  if (ruling.kind === "refused") return untried(listTests(failed), ruling.why);
  if (ruling.kind === "unsteady") {
    const { head } = ruling.replays;
    return { notes: [`Tests are unsteady (${head.failed} of ${head.total} replays failed): ${listTests(failed)}.`] };
  }
  // A test that fails and cannot be replayed leaves the verdict open.
  const finding = await docket.add(
    ruling.kind === "proved"
      ? ruling.found
      : {
          failure,
          workflow: workflowOf(context, suite, suite.steps.head),
          confirmation: noReplays,
          recordings: { head: pass.attempt },
          excuse: `It is unconfirmed: ${ruling.why}.`,
        },
  );
  if (others.length > 0) finding.alsoSeen = failureLines(others);
  return {};
}
