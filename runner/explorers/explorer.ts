import type { Impact, SideRole } from "../../crds/report.ts";
import type { Step } from "../../crds/step.ts";
import type { ServiceSpec } from "../project/services.ts";
import type { Sources } from "../project/source.ts";
import type { Ran } from "../reach/reach.ts";
import type { Exchange, Observation } from "../session/observation.ts";
import type { Session } from "../session/session.ts";
import type { Traffic } from "../telemetry/production.ts";
import type { Change } from "./change.ts";
import type { Random } from "./random.ts";

/** An explorer only chooses steps. The tour performs them, and checks and the confirmer say what they mean. */
export type Explorer = (tour: Tour, ground: Ground) => Promise<void>;

/** What an explorer knows before its first step. */
export interface Ground {
  sources: Sources;
  services: Record<SideRole, ServiceSpec[]>;
  change: Change;
  /** What leads to the change, by the code graph. */
  impact?: Impact;
  /** The shapes of the requests that shipped code gets, the most frequent first. */
  production?: Traffic[];
  /** The only source of chance, so that a run can be repeated. */
  random: Random;
  /** The login steps that the config gives, by user. */
  users: Record<string, Step[]>;
  /** Variables that hold decoys. */
  decoys: string[];
  /** A file with a decoy in it, as a path from a service's folder. */
  decoyFile: string;
}

/**
 * One user on each side, who take the same steps at the same time, on data that earlier steps have used. Steps come in
 * episodes. An episode must make sense from fresh data, given the login and the episodes that saved its variables, so
 * one in the browser starts with a `visit`.
 */
export interface Tour {
  /** False once the explorer's time is spent, or there is no point in going on. */
  hasTimeLeft(): boolean;
  /** Ends the episode before. `name` says what a user does, such as "submit the form at /login". */
  begin(name: string): void;
  /** The steps of the current episode so far. */
  readonly steps: readonly Step[];
  /** Hard failures need no more than this. An expectation that is not met is no failure here: see `suspect`. */
  perform(step: Step): Promise<Seen>;
  /** Asks each side's session something that changes nothing. */
  inspect<T>(ask: (session: Session) => Promise<T>): Promise<Record<SideRole, T>>;
  /** The current episode has logged in. Later ones come after it, in reproductions and after a restart. */
  keepAsLogin(): void;
  readonly isLoggedIn: boolean;
  /** Fresh data and a fresh user before the next step, who logs in again. For after a step that did lasting harm. */
  restart(): void;
  suspect(suspicion: Suspicion): void;
  /** For the report's account of what was not reached. */
  missed(kind: "login-wall" | "budget" | "workflow", subject: string, detail: string): void;
  /** The requests that head's pages have made so far. */
  readonly traffic: readonly Exchange[];
}

export interface Seen extends Record<SideRole, Observation> {
  /** The changed lines that ran in this step, where that is measured. */
  ran: Ran;
  /** Some of them had not run before. */
  reachedMore: boolean;
  /** Whether each side had a hard failure in this step. */
  failed: Record<SideRole, boolean>;
  /** A side crashed or hung. The episode is over, and the next starts from a restart. */
  isFatal: boolean;
}

/** Something that base did and head did not. It counts only once replays from fresh data have shown it. */
export interface Suspicion {
  /** Such as "GET /notes no longer lists a note that was saved". Of several with one title, the first is kept. */
  title: string;
  /** The current episode's steps, changed to end in an expectation that base meets and head does not. */
  steps: Step[];
  /** A sign that the change means it, such as `the change adds "title is too long"`. It is then a difference. */
  intent?: string;
}
