import type { Difference, Evidence, NotReached } from "../../../crds/report.ts";
import type { Step } from "../../../crds/step.ts";
import { truncate } from "../../../lib/text.ts";
import type { Attempt } from "../../confirm/attempt.ts";
import { stepsDone } from "../../confirm/attempt.ts";
import { type Found, findDifferences, type Pass } from "../../differences/differences.ts";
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

/**
 * What head does otherwise than base, besides what is `known`. Noise is learned by running each side again, on data
 * that is seeded anew, as far as the last step in which the sides were unlike.
 */
export async function compareSides(
  context: RunContext,
  whole: PlannedWorkflow,
  seen: FirstPasses,
  known: Difference[] = [],
): Promise<Comparison> {
  const identities = new Set(known.map(identityOf));
  const findNew = (steps: Step[], base: Pass[], head: Pass[]) =>
    findDifferences(steps, base, head).filter((found) => !identities.has(identityOf(shownOf(found))));
  const passes = { head: [passOf(seen.head)], base: [passOf(seen.base)] };
  const comparable = whole.steps.slice(0, comparableSteps(seen));
  let found = findNew(comparable, passes.base, passes.head);
  if (found.length === 0) return { differences: [], notReached: [] };

  // Step by step, since a difference is found only where it first shows, and may hide another where it shows again.
  const isUnlike = (step: Step, index: number) => {
    const only = (role: "head" | "base") => passes[role].map((pass) => pass.slice(index, index + 1));
    return found.at(-1)?.stepIndex === index || findNew([step], only("base"), only("head")).length > 0;
  };
  const workflow = { ...whole, steps: comparable.slice(0, comparable.findLastIndex(isUnlike) + 1) };
  const hasTimeLeft = budgetOf(budgetMs);
  const atFirst = JSON.stringify(found);
  while (
    found.length > 0 &&
    passes.head.length < (JSON.stringify(found) === atFirst ? passesWhenSteady : passesWhenNoisy)
  ) {
    if (passes.head.length >= 2 && !hasTimeLeft()) break;
    context.progress({
      state: "doing",
      message: `Telling differences from noise (pass ${passes.head.length + 1}): ${whole.name}`,
    });
    // Both before either pass, since head's pass through an upgrade begins on base.
    await onBothSides((role) => context.sides[role].reseed());
    const again = await onBothSides((role) =>
      attemptOn(context, role, workflow, { ...firstPass(context.timeouts.stepMs), record: "views" }),
    );
    if (sideRoles.some((role) => again[role].steps.length < workflow.steps.length)) {
      return {
        differences: [],
        notReached: [{ kind: "workflow", subject: whole.name, detail: "it is too unsteady to compare the sides" }],
      };
    }
    for (const role of sideRoles) passes[role].push(passOf(again[role]));
    found = findNew(workflow.steps, passes.base, passes.head);
  }

  const differences: Difference[] = [];
  for (const one of found.slice(0, maxPerWorkflow)) {
    const step = workflow.steps[one.stepIndex];
    if (!step) continue;
    const evidence = await filePictures(context, one, seen);
    differences.push({ ...shownOf(one), workflow: whole.name, step, title: one.title, evidence });
  }
  return { differences, notReached: [] };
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
