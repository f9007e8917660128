import type { Step } from "../../../crds/step.ts";
import { runChecks } from "../../checks/checks.ts";
import { isFatal } from "../../checks/failure.ts";
import { endsWorkflow } from "../../confirm/attempt.ts";
import type { RunContext } from "../../engine/context.ts";
import { firstPass } from "../../engine/passes/pacing.ts";
import { sessionOptions } from "../../engine/passes/replays.ts";
import { bounded } from "../../session/bounded.ts";
import type { View } from "../../session/observation.ts";
import { Session } from "../../session/session.ts";
import type { Side } from "../../side/side.ts";
import type { Budget } from "../model/budget.ts";
import { quoted } from "../model/quoted.ts";
import { Misuse } from "../model/tool.ts";
import type { Sight } from "../tools/sight.ts";
import { mocksWith, type Recording, type Setting } from "./take.ts";

export const maxRecorded = 60;
const lingerMs = 200;

/** The part of a crew that a workbench needs. An MCP session supplies it without having a crew. */
export interface BenchCrew {
  context: Omit<RunContext, "sources" | "recorder">;
  budget: Pick<Budget, "takeStep">;
}

/**
 * Performs one agent's steps on a side. It records them all, so that a finding rests on replays and not on what the
 * agent says.
 */
export class Workbench {
  readonly recordings: Recording[] = [];
  /** The side is a copy, so a model's code may run on it. */
  readonly isOwn: boolean;
  lastSight: Sight | undefined;
  readonly #crew: BenchCrew;
  readonly #side: Side;
  #current: { session: Session; recording: Recording } | undefined;

  constructor(crew: BenchCrew, side: Side) {
    this.isOwn = side !== crew.context.sides.head;
    this.#crew = crew;
    this.#side = side;
  }

  /** Fresh data and a new user, who then takes the steps of `login`. */
  async restart({ env, mocks }: Omit<Setting, "loginLength">, login: Step[] = []): Promise<Sight[]> {
    const { context, budget } = this.#crew;
    budget.takeStep();
    await this.close();
    const { failure } = await this.#side.reset(mocksWith(context.configs, mocks), env);
    if (failure)
      throw new Misuse(`The app does not start like this.\n${quoted("log", failure.log.slice(-3000), 3000)}`);
    const options = sessionOptions(context, "head");
    const frozenStack = this.isOwn ? async () => undefined : options.frozenStack;
    const recording = { env, mocks, loginLength: 0, sights: [] };
    this.#current = {
      session: new Session(this.#side, { ...options, frozenStack, traced: false, onPage: async () => {} }),
      recording,
    };
    this.recordings.push(recording);
    const sights = await this.perform(login);
    recording.loginLength = sights.filter(({ observation }) => !observation.blocked).length;
    return sights;
  }

  /** Stops after a step that a workflow would not get past. */
  async perform(steps: Step[]): Promise<Sight[]> {
    const { session, recording } = await this.#started();
    if (recording.sights.some(({ failures }) => failures.some(isFatal)))
      throw new Misuse("The app has crashed or hangs. It takes no further step before a restart.");
    if (recording.sights.length + steps.length > maxRecorded)
      throw new Misuse(`A workflow has at most ${maxRecorded} steps. Restart, and take a shorter way.`);
    const from = recording.sights.length;
    for (const step of steps) {
      const sight = await this.#see(session, step, step === steps.at(-1) ? lingerMs : 0);
      recording.sights.push(sight);
      if (sight.observation.blocked || sight.failures.some(endsWorkflow)) break;
    }
    return recording.sights.slice(from);
  }

  /** A step that is no part of the recording. */
  async glance(step: Step): Promise<Sight> {
    return this.#see((await this.#started()).session, step, 0);
  }

  /** The page as it is now, once a step has opened one. */
  async view(): Promise<View | undefined> {
    const shown = this.#current?.recording.sights.findLast(({ observation }) => observation.page);
    return this.#current?.session.browser?.view(shown?.observation.page?.text ?? "");
  }

  get log(): string {
    return this.#side.log.toString();
  }

  async close(): Promise<void> {
    await this.#current?.session.close();
    this.#current = undefined;
  }

  async #started(): Promise<{ session: Session; recording: Recording }> {
    if (!this.#current) await this.restart({ env: {}, mocks: {} });
    return this.#current ?? this.#started();
  }

  async #see(session: Session, step: Step, watchMs: number): Promise<Sight> {
    const { context, budget } = this.#crew;
    budget.takeStep();
    const performed = await session.perform(step, firstPass(context.timeouts.stepMs).limits(0));
    const observation = await session.linger(performed, watchMs);
    const failures = runChecks(observation);
    const view = await session.view(observation);
    // The replay takes the pictures that are kept.
    const kept = view && { ...view, screenshot: undefined };
    this.lastSight = { observation: bounded(observation), failed: failures.length > 0, failures, view: kept };
    return this.lastSight;
  }
}
