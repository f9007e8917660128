import type { ChangedFile, ChangedLine } from "../change/changed-file.ts";
import type { Ran } from "../meter.ts";
import type { Line } from "../scripts/origins.ts";

interface Suspect extends Line {
  change: ChangedLine;
  /** The indexes of the steps in which it ran. None when it ran only at start-up. */
  steps: number[];
}

/** Each later step in which changed code ran makes a line this much less likely. */
const decay = 0.7;
/** Taking away what worked breaks more than adding to it, and races and hangs need a wait. */
const editWeights = { removed: 2, replaced: 1.2, added: 1 };
const effectWeights = { waits: 1.5, acts: 1.25, declares: 1 };
/** A module's own lines mostly declare what its functions use. */
const topLevelWeight = 0.4;

/** The changed line most likely to have caused a failure in the last of these steps. */
export function lineFromReach(changed: ChangedFile[], ran: Ran[], telltale?: RegExp): Line | undefined {
  const steps = ran.filter((lines) => lines.some(({ atStartUp }) => !atStartUp));
  const suspects = suspectsOf(changed, ran, steps);
  const inSteps = suspects.filter((suspect) => suspect.steps.length > 0);
  // Nothing ties start-up code to this failure, so it is named only when one file has all of it.
  const isOneFile = new Set(suspects.map(({ file }) => file)).size === 1;
  const candidates = inSteps.length > 0 || !isOneFile ? inSteps : suspects;
  const texts = new Map(changed.map(({ path, text }) => [path, telltale ? text.split("\n") : []]));
  const telling = candidates.filter(({ file, line }) => telltale?.test(texts.get(file)?.[line - 1] ?? ""));
  const [best] = (telling.length > 0 ? telling : candidates).toSorted(
    (a, b) => suspicion(b, steps.length) - suspicion(a, steps.length),
  );
  return best && { file: best.file, line: best.line };
}

function suspectsOf(changed: ChangedFile[], ran: Ran[], steps: Ran[]): Suspect[] {
  const files = new Map(changed.map((file) => [file.path, file]));
  const suspects = new Map<string, Suspect>();
  for (const lines of ran) {
    const step = steps.indexOf(lines);
    for (const { file, line, atStartUp } of lines) {
      const change = files.get(file)?.lines.get(line);
      if (!change) continue;
      const suspect = suspects.get(`${file}:${line}`) ?? { file, line, change, steps: [] };
      if (!atStartUp) suspect.steps.push(step);
      suspects.set(`${file}:${line}`, suspect);
    }
  }
  return [...suspects.values()];
}

function suspicion({ change, steps }: Suspect, stepCount: number): number {
  const recency = decay ** (stepCount - 1 - (steps.at(-1) ?? 0));
  // A line that ran in steps that went well has that much of an alibi.
  const rarity = 1 / Math.max(steps.length, 1);
  const weight = editWeights[change.edit] * effectWeights[change.effect] * (change.inFunction ? 1 : topLevelWeight);
  return recency * rarity * weight;
}
