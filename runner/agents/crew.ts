import type { AgentsAccount } from "../../crds/report.ts";
import type { RunContext } from "../engine/context.ts";
import type { Project } from "../engine/start/sides.ts";
import type { Budget } from "./model/budget.ts";
import type { Model } from "./model/model.ts";
import type { Tool } from "./model/tool.ts";

/** What every agent of a run works with. */
export interface Crew {
  context: RunContext;
  specs: Project["specs"];
  model: Model;
  budget: Budget;
  /** The graph, and reading and searching the source. */
  reading: Tool[];
  /** The pull request's title and text. */
  description?: string;
  /** How many sides may exist besides head and base. */
  spareSides: number;
  account: AgentsAccount;
  /** Turns a failure of `work` into a problem in the report, so that the run goes on. */
  bestEffort<T>(work: () => Promise<T>): Promise<T | undefined>;
  /** Tells the report of a part that was not done. */
  noteProblem(problem: string): void;
}
