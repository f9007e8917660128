import type { Difference, NotReached, WorkflowRun } from "../../../crds/report.ts";

/** What one part of a run adds to the report, besides the findings in the docket. */
export interface Yield {
  runs: WorkflowRun[];
  differences: Difference[];
  notReached: NotReached[];
  notes: string[];
}

export function together(parts: Partial<Yield>[]): Yield {
  return {
    runs: parts.flatMap(({ runs = [] }) => runs),
    differences: parts.flatMap(({ differences = [] }) => differences),
    notReached: parts.flatMap(({ notReached = [] }) => notReached),
    notes: parts.flatMap(({ notes = [] }) => notes),
  };
}
