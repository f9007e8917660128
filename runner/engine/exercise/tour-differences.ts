import type { Mocks } from "../../../crds/mock.ts";
import type { Step } from "../../../crds/step.ts";
import { describeStep } from "../../../crds/step-text.ts";
import type { Episode } from "../../tour/episode.ts";
import type { History } from "../../tour/history.ts";
import type { RunContext } from "../context.ts";
import { type Comparison, compareSides } from "./compare.ts";
import { freshPass, stepsOf } from "./reproduce.ts";

/** Each pass is made up to five times. */
const maxPassMs = 3000;
const maxEpisodes = 12;

/** Compares the sides, with noise learned, on the episodes in which they looked least alike. */
export async function compareTour(context: RunContext, history: History, mocks: Mocks): Promise<Partial<Comparison>> {
  const isSound = ({ hasFailure, isHeadOnly, blocked }: Episode) => !hasFailure && !isHeadOnly && blocked.size === 0;
  const subjectOf = ({ steps }: Episode) =>
    steps.map((step) => describeStep(step).replace(/\?.*| with .*/s, "")).join();
  const subjects = new Set<string>();
  const chosen: Episode[] = [];
  for (const episode of history.episodes.toSorted((a, b) => b.contrast - a.contrast)) {
    if (episode.contrast === 0 || chosen.length === maxEpisodes) break;
    if (subjects.has(subjectOf(episode)) || !history.withNeeds([episode]).every(isSound)) continue;
    const passMs = history.withNeeds([...chosen, episode]).reduce((sum, { durationMs }) => sum + durationMs, 0);
    if (chosen.length > 0 && passMs > maxPassMs) continue;
    subjects.add(subjectOf(episode));
    chosen.push(episode);
  }
  if (chosen.length === 0) return {};

  const episodes = history.withNeeds(chosen);
  const steps = stepsOf(episodes);
  const workflow = { name: "exploring", origin: "explorer" as const, ...steps, mocks, waived: false };
  context.progress({ state: "doing", message: "Comparing the sides where they looked unlike" });
  const { differences, notReached } = await compareSides(context, workflow, await freshPass(context, workflow));
  const episodeOf = (step: Step) => episodes.find((episode) => episode.steps.includes(step))?.name ?? workflow.name;
  return { differences: differences.map((one) => ({ ...one, workflow: episodeOf(one.step) })), notReached };
}
