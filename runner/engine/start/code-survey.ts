import type { Note } from "../../../crds/report.ts";
import { messageOf } from "../../../lib/text.ts";
import type { AskGraph } from "../../agents/tools/reading.ts";
import { answer } from "../../graph/answer.ts";
import { surveyChange } from "../../graph/process/launch.ts";
import type { Survey } from "../../graph/survey.ts";
import type { RunContext } from "../context.ts";
import type { Project } from "./sides.ts";

const timeoutMs = 120_000;

/** What the code graph gives a run. Without a graph there is only a note that says why. */
export interface CodeSurvey {
  found?: Survey;
  askGraph?: AskGraph;
  notes: Note[];
}

/** Builds the graph while the sides start, and gives it up if `work` throws. */
export async function surveyWhile<T>(
  work: Promise<T>,
  context: RunContext,
  specs: Project["specs"],
): Promise<[T, CodeSurvey]> {
  const stop = new AbortController();
  const survey = surveyCode({ ...context, signal: AbortSignal.any([context.signal, stop.signal]) }, specs);
  try {
    return [await work, await survey];
  } finally {
    stop.abort();
  }
}

/** It never throws: a graph that fails or is slow costs only the graph. */
async function surveyCode(
  { sources, signal, graphCacheDir }: RunContext,
  specs: Project["specs"],
): Promise<CodeSurvey> {
  try {
    const found = await surveyChange(sources, specs, { signal, timeoutMs, cacheDir: graphCacheDir });
    return { found, askGraph: (question, subject) => answer(found.graph, question, subject), notes: [] };
  } catch (error) {
    return { notes: [{ text: `The run went without a code graph: ${messageOf(error)}.` }] };
  }
}
