import type { Mocks } from "../../crds/mock.ts";
import type { Step } from "../../crds/step.ts";
import { runChecks } from "../checks/checks.ts";
import type { Failure } from "../checks/failure.ts";
import type { Meter, Ran } from "../reach/reach.ts";
import { bounded } from "../session/bounded.ts";
import type { Limits, Observation } from "../session/observation.ts";
import { Session, type SessionOptions } from "../session/session.ts";
import type { Side } from "../side/side.ts";

export interface WalkerSetup extends Omit<SessionOptions, "traced" | "onPage"> {
  side: Side;
  mocks: Mocks;
  limits: Limits;
  meter?: () => Meter;
}

export interface Footstep {
  observation: Observation;
  /** Hard ones only. */
  failures: Failure[];
  isUnmet: boolean;
  ran: Ran;
}

/** One side's part in a tour, from one reset to the next. */
export class Walker {
  readonly session: Session;
  readonly #limits: Limits;
  readonly #meter: Meter | undefined;

  private constructor(setup: WalkerSetup) {
    const meter = setup.meter?.();
    this.#limits = setup.limits;
    this.#meter = meter;
    this.session = new Session(setup.side, { ...setup, traced: false, onPage: async (page) => meter?.attach(page) });
  }

  /** Nothing when the side does not come up again. */
  static async setOut(setup: WalkerSetup): Promise<Walker | undefined> {
    return (await setup.side.reset(setup.mocks)).failure ? undefined : new Walker(setup);
  }

  async take(step: Step): Promise<Footstep> {
    const observation = await this.session.perform(step, this.#limits);
    const all = runChecks(observation);
    const failures = all.filter(({ kind }) => kind !== "broken-expectation");
    this.#meter?.note(observation);
    const ran = (await this.#meter?.sample()) ?? [];
    return { observation: bounded(observation), failures, isUnmet: failures.length < all.length, ran };
  }

  async close(): Promise<void> {
    await this.#meter?.close();
    await this.session.close();
  }
}
