import type { SideRole } from "../../crds/report.ts";
import type { Step } from "../../crds/step.ts";
import { type Failure, idOf, isOutdoneBy, isSameFailure } from "../checks/failure.ts";
import { normaliseError } from "../checks/normalise.ts";
import type { Suspicion } from "../explorers/explorer.ts";
import type { Observation } from "../session/observation.ts";
import { doneSteps, type Episode } from "./episode.ts";
import type { Footstep } from "./walker.ts";

/** Something seen once, on used data. It is nothing until a replay from fresh data shows it too. */
export interface Lead {
  title: string;
  episode: Episode;
  /** The episode up to the step that showed it. */
  steps: Step[];
  /** Absent for a suspicion, whose last step has an expectation. */
  failure?: Failure;
  seenOn: SideRole | "both";
  /** Base has no such route or control. */
  isNewGround: boolean;
  /** Hosts that had no mock when both sides called them in that step. */
  unmocked: string[];
  intent?: string;
}

const maxLeads = 200;

/** Collects what went wrong on a tour, each thing once. */
export class Leads {
  readonly #leads = new Map<string, Lead>();
  /** The ids and errors of all that failed on base, wherever it was. */
  readonly #knownOnBase = new Set<string>();

  /** Head's own, the likeliest to be the change's first, and of those each error once before any comes again. */
  get ofHead(): Lead[] {
    const leads = this.#where("head").filter((lead) => !this.#hasMoved(lead));
    const errors = leads.map(({ failure }) => failure?.error && normaliseError(failure.error));
    const doubt = ({ failure, intent }: Lead, index: number) => {
      if (intent) return 4;
      if (!failure) return 1;
      if (errors[index] && errors.indexOf(errors[index]) < index) return 3;
      return this.#knownOnBase.has(signatureOf(failure)) ? 2 : 0;
    };
    return leads
      .map((lead, index) => ({ lead, doubt: doubt(lead, index) }))
      .sort((a, b) => a.doubt - b.doubt)
      .map(({ lead }) => lead);
  }

  get shared(): Lead[] {
    return [...this.#where("both"), ...this.#where("head").filter((lead) => this.#hasMoved(lead))];
  }

  get ofBase(): Lead[] {
    return this.#where("base");
  }

  note(episode: Episode, { head, base }: { head: Footstep; base?: Footstep }): void {
    const isNewGround = !base || episode.isHeadOnly || isAbsent(base.observation);
    const unmocked = unmockedHosts(head.observation).filter(
      (host) => base && unmockedHosts(base.observation).includes(host),
    );
    const add = (failure: Failure, seenOn: Lead["seenOn"]) =>
      this.#add(`${seenOn} ${signatureOf(failure)}`, {
        ...{ title: failure.title, episode, steps: doneSteps(episode), failure, seenOn, isNewGround, unmocked },
        intent: unmocked.length > 0 ? passesOnFault(head.observation, failure, unmocked.join(", ")) : undefined,
      });
    const matches = (one: Failure, other: Failure) => isSameFailure(one, other) || isOutdoneBy(one, other);

    for (const failure of head.failures) {
      if (isNewGround && isUnavailable(head.observation, failure)) continue;
      add(failure, base?.failures.some((other) => matches(failure, other)) ? "both" : "head");
    }
    for (const failure of base?.failures ?? []) {
      this.#knownOnBase.add(signatureOf(failure));
      if (failure.error) this.#knownOnBase.add(normaliseError(failure.error));
      const isMended = head.failures.length === 0 && !head.observation.blocked && !isAbsent(head.observation);
      if (isMended) add(failure, "base");
    }
  }

  suspect(episode: Episode, { title, steps, intent }: Suspicion): void {
    const done = steps.filter((step, index) => index === steps.length - 1 || !episode.blocked.has(step));
    this.#add(title, { title, episode, steps: done, seenOn: "head", isNewGround: false, unmocked: [], intent });
  }

  #add(key: string, lead: Lead): void {
    const hasRoom = this.#where(lead.seenOn).length < maxLeads;
    if (hasRoom && !this.#leads.has(key)) this.#leads.set(key, lead);
  }

  #where(seenOn: Lead["seenOn"]): Lead[] {
    return [...this.#leads.values()].filter((lead) => lead.seenOn === seenOn);
  }

  /** An old error behind a new name, or one that every route has, is not the fault of the route that is new. */
  #hasMoved({ failure, isNewGround }: Lead): boolean {
    if (!failure || !isNewGround) return false;
    return this.#knownOnBase.has(failure.error ? normaliseError(failure.error) : signatureOf(failure));
  }
}

const signatureOf = (failure: Failure) => `${idOf(failure)} ${normaliseError(failure.error ?? "")}`;

/** The side has no such route or control. */
export const isAbsent = ({ exchanges = [], blocked }: Observation) =>
  blocked !== undefined || exchanges[0]?.result === 404 || exchanges[0]?.result === 405;

export const unmockedHosts = ({ calls }: Observation) => [
  ...new Set(calls.filter(({ from, outcome }) => from === "server" && outcome === "unmocked").map(({ host }) => host)),
];

const statusesOf = ({ exchanges = [] }: Observation) =>
  exchanges.flatMap(({ result }) => (typeof result === "number" && result >= 500 ? [result] : []));

/** A new feature that says it is not set up, or that needs a host which we refused, has not been seen to be broken. */
function isUnavailable(observation: Observation, { kind }: Failure): boolean {
  if (kind !== "server-error" && kind !== "logged-error") return false;
  return unmockedHosts(observation).length > 0 || statusesOf(observation).some((status) => [501, 503].includes(status));
}

/** 502, 503 and 504 are how a server says on purpose that another one let it down. */
export function passesOnFault(observation: Observation, { kind }: Failure, host: string): string | undefined {
  const status = statusesOf(observation).find((one) => one >= 502 && one <= 504);
  return kind === "server-error" && status ? `${status} may be meant to pass on the failure of ${host}` : undefined;
}
