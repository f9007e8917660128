import type { Difference, Evidence, NotReached, SideRole } from "../../../crds/report.ts";
import type { Step } from "../../../crds/step.ts";
import { truncate } from "../../../lib/text.ts";
import type { Attempt } from "../../confirm/attempt.ts";
import { stepsDone } from "../../confirm/attempt.ts";
import { type Found, findDifferences, type Pass } from "../../differences/differences.ts";
import { mapSamples } from "../../differences/pass.ts";
import { spellsOut } from "../../differences/spelt-out.ts";
import { Change } from "../../explorers/change.ts";
import type { PlannedWorkflow } from "../../explorers/workflow.ts";
import { budgetOf, onBothSides, type RunContext, sideRoles } from "../context.ts";
import { firstPass } from "../passes/pacing.ts";
import { attemptOn } from "../passes/replays.ts";

/** A value that is picked at random can agree with itself by chance, so an app that shows noise gets more passes. */
const passesWhenSteady = 3;
const passesWhenNoisy = 5;
const budgetMs = 60_000;
const maxPerWorkflow = 20;

export interface Comparison {
  differences: Difference[];
  notReached: NotReached[];
}

type FirstPasses = Record<"head" | "base", Attempt>;

const shownOf = ({ kind, base, head }: Found) => ({ kind, base: truncate(base, 2000), head: truncate(head, 2000) });

/** The same for a difference that several workflows show, as when they share a login. */
export const identityOf = ({ kind, base, head }: Pick<Difference, "kind" | "base" | "head">): string =>
  JSON.stringify([kind, base, head]);

type Passes = Record<SideRole, Pass[]>;
type Finder = (steps: Step[], passes: Passes) => Found[];

/** What head does otherwise than base, besides what is `known`. */
export async function compareSides(
  context: RunContext,
  workflow: PlannedWorkflow,
  seen: FirstPasses,
  known: Difference[] = [],
): Promise<Comparison> {
  const identities = new Set(known.map(identityOf));
  const find: Finder = (steps, { base, head }) =>
    findDifferences(steps, base, head).filter((found) => !identities.has(identityOf(shownOf(found))));
  const passes = { head: [passOf(seen.head)], base: [passOf(seen.base)] };
  const steps = workflow.steps.slice(0, comparableSteps(seen));
  const atFirst = find(steps, passes);
  if (atFirst.length === 0) return { differences: [], notReached: [] };

  const { sources } = context;
  const ran = seen.head.steps.flatMap((step) => step.ran ?? []);
  const isSpeltOut = spellsOut(await Change.between(sources), await sources.base.texts(), ran);
  const doubtful = doubtfulSteps(steps, passes, find, isSpeltOut);
  const found =
    doubtful.length > 0 ? await withoutNoise(context, { ...workflow, steps: doubtful }, passes, find) : atFirst;
  if (!found) {
    const detail = "it is too unsteady to compare the sides";
    return { differences: [], notReached: [{ kind: "workflow", subject: workflow.name, detail }] };
  }

  const differences: Difference[] = [];
  for (const one of found.slice(0, maxPerWorkflow)) {
    const step = steps[one.stepIndex];
    if (!step) continue;
    const evidence = await filePictures(context, one, seen);
    differences.push({ ...shownOf(one), workflow: workflow.name, step, title: one.title, evidence });
  }
  return { differences, notReached: [] };
}

/** The steps up to the last in which the sides were unlike. None, where the change spells out every difference. */
function doubtfulSteps(steps: Step[], passes: Passes, find: Finder, isSpeltOut: (found: Found) => boolean): Step[] {
  // Step by step, since a difference is found only where it first shows, and may hide another where it shows again.
  const isInDoubt = (step: Step, index: number) => {
    const only = mapSamples(passes, (pass) => pass.slice(index, index + 1));
    return !find([step], only).every(isSpeltOut);
  };
  const last = steps.findLastIndex(isInDoubt);
  const found = find(steps, passes);
  if (last < 0 && found.every(isSpeltOut)) return [];
  return steps.slice(0, Math.max(last, found.at(-1)?.stepIndex ?? 0) + 1);
}

/** Runs each side again, on data that is seeded anew, and adds to `passes`. Nothing when a pass breaks off. */
async function withoutNoise(
  context: RunContext,
  workflow: PlannedWorkflow,
  passes: Passes,
  find: Finder,
): Promise<Found[] | undefined> {
  const { name, steps } = workflow;
  const options = { ...firstPass(context.timeouts.stepMs), record: "views" as const };
  const hasTimeLeft = budgetOf(budgetMs);
  let found = find(steps, passes);
  const atFirst = JSON.stringify(found);
  const passesWanted = () => (JSON.stringify(found) === atFirst ? passesWhenSteady : passesWhenNoisy);
  for (let made = 1; found.length > 0 && made < passesWanted() && (made < 2 || hasTimeLeft()); made += 1) {
    context.progress({ state: "doing", message: `Telling differences from noise (pass ${made + 1}): ${name}` });
    // Both before either pass, since head's pass through an upgrade begins on base.
    await onBothSides((role) => context.sides[role].reseed());
    const again = await onBothSides((role) => attemptOn(context, role, workflow, options));
    if (sideRoles.some((role) => again[role].steps.length < steps.length)) return undefined;
    for (const role of sideRoles) passes[role].push(passOf(again[role]));
    found = find(steps, passes);
  }
  return found;
}

async function filePictures(
  { recorder }: RunContext,
  { kind, stepIndex, pixelDiff }: Found,
  seen: FirstPasses,
): Promise<Evidence[]> {
  if (!/^(page|screenshot)/.test(kind)) return [];
  const pictures = [
    ...sideRoles.map((side) => ({
      kind: "screenshot" as const,
      side,
      image: seen[side].steps[stepIndex]?.view?.screenshot,
    })),
    { kind: "pixel-diff", side: "head", image: pixelDiff } as const,
  ];
  const evidence: Evidence[] = [];
  for (const { image, ...picture } of pictures) {
    const path = await recorder.fileScreenshot(image);
    if (path) evidence.push({ ...picture, path });
  }
  return evidence;
}

/** Up to the first step that fails on one side alone. From there on, a finding says what differs. */
function comparableSteps({ head, base }: FirstPasses): number {
  const shared = Math.min(stepsDone(head), stepsDone(base));
  const diverges = head.steps.findIndex(({ failed }, index) => failed !== base.steps[index]?.failed);
  return diverges < 0 ? shared : Math.min(shared, diverges);
}

export function passOf({ steps }: Attempt): Pass {
  return steps.map(({ observation: { durationMs, replies, page, command, calls }, view }) => ({
    durationMs,
    replies: replies?.filter((reply) => reply !== undefined),
    page: page && { ...page, structure: view?.structure ?? "" },
    screenshot: view?.screenshot,
    command: command && { exitCode: command.exit?.code, stdout: command.stdout, stderr: command.stderr },
    calls,
  }));
}
