import type { SideRole } from "../../../crds/report.ts";
import type { ParallelStep, RequestStep, Step } from "../../../crds/step.ts";
import { logInAs } from "../declared-login.ts";
import type { Ground, Seen, Tour } from "../explorer.ts";
import { answerOf } from "./answer.ts";
import { type Call, toStep } from "./call.ts";
import type { Outcome } from "./outcome.ts";
import { isEdited, labelOf, type Route } from "./route.ts";
import { indexWorking, type WorkingRoutes } from "./working-routes.ts";

/** What the probes have found out about a route. */
export interface Experience {
  /** The last plain request that was accepted, by head if any was. */
  readonly accepted?: Outcome;
  /** Base refuses it to a stranger. */
  needsLogin: boolean;
  ranChange: boolean;
  /** How often it reached changed lines that nothing had before. */
  discoveries: number;
  /** It is already suspected of that, and would be again after each write. */
  losesData?: boolean;
  strikes: number;
}

const maxStrikes = 2;
const maxRestarts = 12;

/** Sends calls through the tour with the user's auth, and remembers how each route took them. */
export class Prober {
  readonly tour: Tour;
  readonly ground: Ground;
  auth: Call["headers"] = {};
  readonly #experiences = new Map<Route, Experience>();
  readonly #intents = new Set<string>();
  readonly #routes: Route[];
  #working: WorkingRoutes | undefined;
  #name: string | undefined;
  #isEpisodeOver = false;
  #restarts = 0;

  constructor(tour: Tour, ground: Ground, routes: Route[]) {
    this.tour = tour;
    this.ground = ground;
    this.#routes = routes;
  }

  of(route: Route): Experience {
    const experience = this.#experiences.get(route) ?? {
      needsLogin: false,
      ranChange: false,
      discoveries: 0,
      strikes: 0,
    };
    this.#experiences.set(route, experience);
    return experience;
  }

  keepAsAccepted(route: Route, accepted: Outcome): void {
    Object.assign(this.of(route), { accepted });
    this.#working = undefined;
  }

  /** The same object until a route accepts a request, so what follows from it can be kept with it. */
  get working(): WorkingRoutes {
    this.#working ??= indexWorking(this.#routes.filter((route) => this.of(route).accepted));
    return this.#working;
  }

  /** It ran the change, or the change edits its code. */
  isTouched(route: Route): boolean {
    return this.of(route).ranChange || isEdited(route);
  }

  isOpen(route: Route): boolean {
    return this.of(route).strikes < maxStrikes && this.tour.hasTimeLeft();
  }

  /** Later calls join the login's episode. */
  logInAs(name: string, steps: Step[]): Promise<boolean> {
    this.#name = undefined;
    this.#isEpisodeOver = false;
    return logInAs(this.tour, name, steps);
  }

  /** The episode opens with its first call, so that one with none leaves no trace. */
  begin(name: string): void {
    this.#name = name;
    this.#isEpisodeOver = false;
  }

  /** An episode of one call. */
  try(call: Call, name = `send ${labelOf(call.route)}`): Promise<Outcome> {
    this.begin(name);
    return this.send(call);
  }

  async send(call: Call): Promise<Outcome> {
    const seen = await this.#perform(call.route, toStep(call, this.auth));
    if (!seen) return { call, steps: [], hasFailed: false };
    const [head, base] = [answerOf(seen.head), answerOf(seen.base)];
    const outcome = { call, head, base, steps: this.tour.steps, hasFailed: seen.failed.head || seen.failed.base };
    // A rate limit would hide all that follows, and most are kept in memory.
    if (head?.status === 429 || base?.status === 429) {
      this.of(call.route).strikes += 0.5;
      this.restart();
    }
    return outcome;
  }

  /** The statuses that each side gives to calls that are sent at once. */
  async burst(calls: Call[]): Promise<Record<SideRole, number[]> | undefined> {
    const [first] = calls;
    const seen =
      first && (await this.#perform(first.route, { parallel: calls.map((call) => toStep(call, this.auth)) }));
    const statuses = (role: SideRole) => seen?.[role].replies?.map((reply) => reply?.status ?? 0) ?? [];
    return seen && { head: statuses("head"), base: statuses("base") };
  }

  /** Ends the episode, and starts the next from fresh data. Restarts are slow, so there are only so many. */
  restart(): void {
    this.#isEpisodeOver = true;
    this.#restarts += 1;
    if (this.#restarts <= maxRestarts) this.tour.restart();
  }

  /** Raises the steps up to an outcome, with `expect` on the last. */
  suspect(
    title: string,
    steps: readonly Step[],
    expect: (RequestStep | ParallelStep)["expect"],
    intent?: string,
  ): void {
    // One cause shows in many places, and each suspicion costs replays.
    if (intent && this.#intents.has(intent)) return;
    if (intent) this.#intents.add(intent);
    const last = steps.at(-1);
    if (last) this.tour.suspect({ title, steps: [...steps.slice(0, -1), { ...last, expect } as Step], intent });
  }

  async #perform(route: Route, step: Step): Promise<Seen | undefined> {
    if (this.#isEpisodeOver || !this.isOpen(route)) return undefined;
    if (this.#name) this.tour.begin(this.#name);
    this.#name = undefined;
    const seen = await this.tour.perform(step);
    const experience = this.of(route);
    experience.ranChange ||= seen.ran.some(({ atStartUp }) => !atStartUp);
    experience.discoveries += Number(seen.reachedMore);
    if (seen.isFatal) {
      const hung = [seen.head, seen.base].some(({ exchanges }) =>
        exchanges?.some(({ result }) => result === "unanswered"),
      );
      experience.strikes += hung ? maxStrikes : 1;
      this.#isEpisodeOver = true;
    }
    return seen;
  }
}
