import { type AgentName, defaultAgentBudget, defaultTimeouts } from "../../crds/config.ts";
import type { AgentsAccount, Report } from "../../crds/report.ts";
import { defaultMaxSides } from "../../crds/run-api.ts";
import { parseDuration } from "../../lib/duration.ts";
import { messageOf, oneLine, shorten } from "../../lib/text.ts";
import { isAlone, rolesOf } from "../engine/alone.ts";
import type { RunContext } from "../engine/context.ts";
import type { Docket } from "../engine/findings/docket.ts";
import type { Down } from "../engine/start/startup-trial.ts";
import type { Graph } from "../graph/graph.ts";
import type { WeighedNote } from "../memory/notes.ts";
import type { Crew } from "./crew.ts";
import { fixFindings } from "./fix/fix.ts";
import type { ModelAccess } from "./model/access.ts";
import { Budget, Setback } from "./model/budget.ts";
import { Model } from "./model/model.ts";
import type { Background } from "./review/readers.ts";
import { review } from "./review/review.ts";
import { needsRescue, type Rerun } from "./setup/needs-rescue.ts";
import { rescue } from "./setup/rescue.ts";
import { readDiff } from "./tools/briefing.ts";
import { type AskGraph, readingTools } from "./tools/reading.ts";
import { readWhole } from "./tools/whole-source.ts";

/** Of the run's time, for a pass that is under way and for the report. */
const reserveMs = 2 * 60_000;

export interface AgentsChoice {
  model: ModelAccess;
  /** The pull request's title and text. */
  description?: string;
  maxSides?: number;
  /** When the whole run times out. */
  deadline?: number;
}

/** What a run has learnt without a model. */
export interface Groundwork extends Pick<Background, "impact" | "production" | "teachings"> {
  specs: Crew["specs"];
  askGraph?: AskGraph;
  graph?: Graph;
  down: Down;
  startupMs: number;
}

/** A model's part in a run. It comes after all else, and whatever goes wrong with it costs only that part. */
export class Agents {
  readonly #crew: Crew;
  readonly #groundwork: Groundwork;
  readonly #deadline: number;

  /** Starts the clock. */
  constructor(context: RunContext, choice: AgentsChoice, groundwork: Groundwork) {
    const { model, description, maxSides = defaultMaxSides, deadline = Infinity } = choice;
    const { tokens, steps } = { ...defaultAgentBudget, ...context.configs.base.agents };
    this.#groundwork = groundwork;
    this.#deadline = deadline - reserveMs;
    const ms = Math.min(timeFor(context), this.#deadline - Date.now());
    const budget = new Budget({ tokens: Math.min(tokens, model.maxTokens ?? Infinity), steps, ms }, context.signal);
    const account = {
      model: model.name,
      usage: budget.usage,
      problems: [] as string[],
      investigations: [],
      withheld: [],
    };
    const noteProblem = (problem: string) => {
      const sentence = shorten(oneLine(problem), 400);
      if (!account.problems.includes(sentence)) account.problems.push(sentence);
    };
    this.#crew = {
      ...{ context, specs: groundwork.specs, description, budget, account, noteProblem },
      model: new Model(model, context.redactor),
      reading: readingTools(context.sources, groundwork.askGraph),
      spareSides: maxSides - rolesOf(context.sides).length,
      bestEffort: (work) =>
        work().catch((error) => {
          context.signal.throwIfAborted();
          noteProblem(error instanceof Setback ? error.message : `An agent's work broke off: ${messageOf(error)}`);
          return undefined;
        }),
    };
  }

  get account(): AgentsAccount {
    return this.#crew.account;
  }

  /** Adds findings and fixes to the docket, and returns the notes, which no run has confirmed. */
  async review(docket: Docket): Promise<WeighedNote[]> {
    const crew = this.#crew;
    const { down, startupMs, impact, production, graph, teachings } = this.#groundwork;
    const { sources } = crew.context;
    const files =
      (await crew.bestEffort(() => (isAlone(sources) ? readWhole(sources.head, graph) : readDiff(sources)))) ?? [];
    const known = docket.introduced.map(({ finding }) => finding.title);
    const background = { files, impact, production, known, teachings };
    const reviews = this.#wants("review") && !down.head && !down.base;
    const notes = reviews ? await crew.bestEffort(() => review(crew, docket, background, startupMs)) : [];
    if (this.#wants("fix")) await crew.bestEffort(() => fixFindings(crew, docket, files, down));
    return notes ?? [];
  }

  /** Another report, for a run that started nothing, if a model finds out how to start it. */
  async rescue(report: Report, rerun: Rerun): Promise<Report | undefined> {
    const crew = this.#crew;
    if (!this.#wants("setup") || !needsRescue(report, crew)) return undefined;
    const restOfRun = new Budget({ tokens: 0, steps: 0, ms: this.#deadline - Date.now() }, crew.context.signal);
    return crew.bestEffort(() => rescue(crew, rerun, restOfRun));
  }

  #wants(agent: AgentName): boolean {
    const { context } = this.#crew;
    return timeFor(context) > 0 && !context.configs.base.agents?.skip?.includes(agent);
  }
}

const timeFor = ({ configs }: RunContext) => parseDuration(configs.base.timeouts?.agents ?? defaultTimeouts.agents);
