import type { Step } from "../../../crds/step.ts";
import { RunError } from "../../../crds/verdict.ts";
import { asInlineData } from "../../../report/agent/data.ts";
import { Misuse } from "../../../runner/agents/model/tool.ts";
import type { Recording, Setting } from "../../../runner/agents/review/take.ts";
import { Workbench } from "../../../runner/agents/review/workbench.ts";
import type { Sight } from "../../../runner/agents/tools/sight.ts";
import { withFairTime } from "../../../runner/agents/tools/steps.ts";
import { usersOn } from "../../../runner/project/configs.ts";
import type { JobContext } from "../job.ts";
import { type Choice, type LiveSide, openLiveSide, type Plan, type Project } from "./live-side.ts";
import { checkEnv, checkSteps } from "./without-isolation.ts";

/** How the app is started, and who is logged in. */
export interface Staging extends Pick<Setting, "env" | "mocks"> {
  user?: string;
}

/** An agent's side and its recording. Its jobs take turns, so no two calls are ever in here at once. */
export class LiveSession {
  readonly id: string;
  readonly choice: Choice;
  staging: Staging = { env: {}, mocks: {} };
  /** Since the last start that worked. It outlasts a rebuild that fails. */
  recording: Recording = { env: {}, mocks: {}, loginLength: 0, sights: [] };
  readonly #project: Project;
  #live: LiveSide | undefined;
  #bench: Workbench | undefined;
  /** Of the job that is using the session now. */
  #job: JobContext | undefined;

  constructor(id: string, project: Project, choice: Choice) {
    this.id = id;
    this.#project = project;
    this.choice = choice;
  }

  /** It throws while the app is down. */
  get running(): { live: LiveSide; bench: Workbench } {
    if (this.#live && this.#bench) return { live: this.#live, bench: this.#bench };
    throw new Misuse(`The app of ${this.id} is not up. Call restart_session.`);
  }

  /** Fresh data and a new recording, on a new build where one is needed. Gives what the login showed. */
  async start(staging: Staging, job: JobContext, rebuild = false): Promise<{ login: Sight[]; isNewBuild: boolean }> {
    this.#job = job;
    if (rebuild || (await this.#live?.isStale())) await this.close();
    const isNewBuild = !this.#live;
    const vet = (plan: Plan) => {
      checkEnv(staging.env, plan);
      return this.#loginOf(staging.user, plan);
    };
    this.#live ??= await openLiveSide(this.#project, this.choice, job, vet);
    const { context, side } = this.#live;
    const login = vet(context);

    await this.#bench?.close();
    this.#bench = undefined;
    const budget = { takeStep: () => this.#job?.signal.throwIfAborted() };
    const bench = new Workbench({ context, budget }, side);
    const sights = await bench.restart(staging, login).catch(async (error) => {
      await bench.close();
      return this.#giveUp(error);
    });
    this.#bench = bench;
    this.staging = staging;
    this.recording = bench.recordings[0] ?? this.recording;
    return { login: sights, isNewBuild };
  }

  async perform(steps: Step[], job: JobContext): Promise<Sight[]> {
    const { live, bench } = this.running;
    this.#job = job;
    checkSteps(steps, live, this.#project.grants);
    job.display.show({ state: "doing", message: "Performing the steps" });
    const timed = steps.map((step) => withFairTime(step, live.context.timeouts));
    return bench.perform(timed).catch((error) => this.#giveUp(error));
  }

  async close(): Promise<void> {
    const [live, bench] = [this.#live, this.#bench];
    this.#live = undefined;
    this.#bench = undefined;
    await Promise.allSettled([bench?.close(), live?.close()]);
  }

  /** A sandbox that is lost cannot be reset, so the next start builds anew. */
  async #giveUp(error: unknown): Promise<never> {
    if (error instanceof RunError && error.reason === "SandboxLost") await this.close();
    throw error;
  }

  #loginOf(user: string | undefined, { configs }: Plan): Step[] {
    const users = new Map(Object.entries(usersOn(configs, this.choice.side)));
    const login = user === undefined ? [] : users.get(user);
    if (login) return login;
    const known = users.size > 0 ? `It has ${asInlineData([...users.keys()].join(", "))}.` : "Log in with steps.";
    throw new Misuse(`trialrun.yaml has no such user. ${known}`);
  }
}
