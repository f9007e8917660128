import type { Impact, Note } from "../../crds/report.ts";
import { formatDuration } from "../../lib/duration.ts";
import { messageOf } from "../../lib/text.ts";
import type { AskGraph } from "../agents/tools/reading.ts";
import { answer } from "../graph/answer.ts";
import { surveyChange } from "../graph/survey.ts";
import type { RunEnvironment } from "./context.ts";
import type { Project } from "./sides.ts";

const maxSurveyMs = 120_000;

/** What the code graph gives a run. Without a graph there is only a note that says why. */
export interface CodeSurvey {
  impact?: Impact;
  askGraph?: AskGraph;
  notes: Note[];
}

/** It never throws: a graph that fails or is slow costs only the graph. */
export async function surveyCode({ signal }: RunEnvironment, { sources, specs }: Project): Promise<CodeSurvey> {
  const deadline = AbortSignal.timeout(maxSurveyMs);
  try {
    const { graph, impact } = await surveyChange(sources, specs, { signal: AbortSignal.any([signal, deadline]) });
    return { impact, askGraph: (question, subject) => answer(graph, question, subject), notes: [] };
  } catch (error) {
    const cause = deadline.aborted ? `it took longer than ${formatDuration(maxSurveyMs)}` : messageOf(error);
    return { notes: [{ text: `The run went without a code graph: ${cause}.` }] };
  }
}
