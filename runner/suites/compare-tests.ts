import type { Difference } from "../../crds/report.ts";
import { plural } from "../../lib/text.ts";
import type { RunContext } from "../engine/context.ts";
import { together, type Yield } from "../engine/exercise/yield.ts";
import type { Docket } from "../engine/findings/docket.ts";
import type { Change } from "../explorers/change.ts";
import { examineTest } from "./broken-tests.ts";
import { altersOldTests, type TestEdits } from "./edits.ts";
import { lackBehind, mayBeAboutStyle, newRefusal } from "./obstacles.ts";
import { runOldTests } from "./old-tests.ts";
import { type Failed, hasFailed, type Passes } from "./pass.ts";
import type { Suite } from "./suite.ts";
import { triage } from "./triage.ts";
import { failureLines, listTests } from "./wording.ts";

/** A suite that ran on both sides. */
export interface SuiteRun {
  suite: Suite;
  passes: Passes;
  /** What each of its differences says of where it comes from. */
  origin: Pick<Difference, "kind" | "workflow" | "step" | "evidence">;
}

export interface Bench {
  context: RunContext;
  docket: Docket;
  change: Change;
}

/** Sorts out what failed. Tests that the change broke become one finding. */
export async function compareTests(bench: Bench, run: SuiteRun, edits: TestEdits): Promise<Yield> {
  const { suite, passes } = run;
  const { head, base } = passes;
  const failsAnew = head.failed.some((failure) => !hasFailed(base, failure));
  const needsOld = altersOldTests(edits) || (failsAnew && edits.changes.length > 0);
  const old = needsOld ? await runOldTests(bench.context, suite, edits, passes) : head;
  const isNew = ({ test }: Failed) => Boolean(test?.title && isAdded(test.title, bench.change));
  const { broken, fresh, shared, stranded, overruled } = triage(
    { head, base, old: old ?? { ...head, failed: [] } },
    isNew,
  );

  const note = (failed: Failed[], what: string) => (failed.length > 0 ? [`${what}: ${listTests(failed)}.`] : []);
  const [lack] = stranded.map(lackBehind);
  const refusal = old && overruled.length > 0 && newRefusal(old.calls, base.calls);
  return together([
    await settleBroken(bench, run, broken),
    { notes: note(fresh, "Tests that the change adds or rewrites fail on head") },
    { notes: note(shared, "Tests fail on both sides") },
    lack ? untried(listTests(stranded), `it needs ${lack}`) : {},
    old ? {} : untried("Base's tests on head's code", "they are too large to lay over head, or did not end"),
    refusal
      ? untried(listTests(overruled), refusal)
      : differenceOf(run, overruled, "of base would fail on head's code", "the change edits or removes these tests"),
  ]);
}

/** Tests that a build compiles, or that live in the source, stay head's when base's files are laid over. */
function isAdded(title: string, { files }: Change): boolean {
  const holds = ({ text }: { text: string }) => /\b(it|test|def|func)\b/.test(text) && isNamed(title, text);
  return files.some(({ added }) => added.some(holds)) && !files.some(({ removed }) => removed.some(holds));
}

const isNamed = (title: string, line: string) =>
  [`"${title}"`, `'${title}'`, `\`${title}\``, ` ${title}(`].some((form) => line.includes(form));

/** A test that ran out of time is the likeliest to have failed by chance. */
export function surestFirst(failed: Failed[]): Failed[] {
  const isLate = ({ actual }: Failed) => Number(/timed? ?out/i.test(actual));
  return failed.toSorted((a, b) => isLate(a) - isLate(b));
}

async function settleBroken({ context, docket }: Bench, run: SuiteRun, broken: Failed[]): Promise<Partial<Yield>> {
  const [first, ...others] = surestFirst(broken);
  if (!first) return {};
  if (mayBeAboutStyle(first, run.suite.script, run.passes.head)) {
    const title = "The test command now fails, and names no test";
    return { differences: [{ ...run.origin, title, base: "It passes", head: first.log ?? first.actual }] };
  }

  const ruling = await examineTest(context, run.suite, first, run.passes);
  switch (ruling.kind) {
    case "proved": {
      const finding = await docket.add(ruling.found);
      if (others.length > 0) finding.alsoSeen = failureLines(others);
      return {};
    }
    case "unproved":
      return differenceOf(run, broken, "failed on head and not on base", `it is unconfirmed: ${ruling.why}`);
    case "refused":
      return untried(listTests(broken), ruling.why);
    case "unsteady": {
      const { head, base } = ruling.replays;
      const counts = `head ${head.failed}/${head.total}, base ${base.failed}/${base.total}`;
      return {
        notes: [`Tests failed on head, but replays do not blame the change (${counts}): ${listTests(broken)}.`],
      };
    }
  }
}

function differenceOf({ origin }: SuiteRun, failed: Failed[], what: string, prominent: string): Partial<Yield> {
  if (failed.length === 0) return {};
  const title = `${plural(failed.length, "test")} ${what}`;
  return {
    differences: [{ ...origin, prominent, title, base: "No such failure", head: failureLines(failed).join("\n") }],
  };
}

export const untried = (subject: string, detail: string): Partial<Yield> => ({
  notReached: [{ kind: "workflow", subject, detail }],
});
