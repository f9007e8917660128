import type { ExplorerName } from "../../../crds/config.ts";
import type { Mocks } from "../../../crds/mock.ts";
import type { Difference } from "../../../crds/report.ts";
import { oneLine, plural, shorten } from "../../../lib/text.ts";
import type { Lead } from "../../tour/leads.ts";
import type { LockStepTour } from "../../tour/tour.ts";
import { isAlone } from "../alone.ts";
import { budgetOf, type RunContext } from "../context.ts";
import type { Docket } from "../findings/docket.ts";
import { prominentDifference } from "./prominent.ts";
import { type Reproduced, reproduce } from "./reproduce.ts";
import type { Yield } from "./yield.ts";

/** More would add minutes to a verdict that is already plain. */
const forChange = { blocking: 5, followed: 12 };
/** A review is asked for a list, and not only for a verdict. */
const forReview = { blocking: 25, followed: 40 };
/** Failures that base has are no concern of the change, so few are confirmed, and only while there is time. */
const maxOfBase = 2;
const ofBaseMs = 20_000;
const maxListed = 12;
/** Each costs the tour the data that it has made. */
const maxUrgent = 2;

export interface Followed extends Omit<Yield, "runs"> {
  /** The explorers whose steps a blocking finding came from. */
  failed: Set<ExplorerName>;
}

/** `filed`: it is now a finding or a prominent difference. */
type Fate = "filed" | "shared" | "vanished" | "untried";

/** Turns what a tour saw into findings and prominent differences, and accounts for the rest. */
export class LeadFollower {
  readonly #context: RunContext;
  readonly #tour: LockStepTour;
  readonly #docket: Docket;
  readonly #mocks: Mocks;
  readonly #fates = new Map<Lead, Fate>();
  readonly #differences: Difference[] = [];
  readonly #failed = new Set<ExplorerName>();

  constructor(context: RunContext, tour: LockStepTour, docket: Docket, mocks: Mocks) {
    this.#context = context;
    this.#tour = tour;
    this.#docket = docket;
    this.#mocks = mocks;
  }

  /**
   * A run's first hard failure is worth stopping the tour for. One on new ground must wait, since base may yet show the
   * same error elsewhere.
   */
  urgentWork(): (() => Promise<void>) | undefined {
    if (this.#fates.size >= maxUrgent || this.#blocking > 0) return undefined;
    const lead = this.#tour.leads.ofHead.find(
      (one) => one.failure && !one.intent && !one.isNewGround && !this.#fates.has(one),
    );
    return lead && (() => this.#follow(lead));
  }

  /** Once the tour is over. */
  async followAll(): Promise<Followed> {
    const { leads } = this.#tour;
    const { sides, timeouts } = this.#context;
    const most = isAlone(sides) ? forReview : forChange;
    const hasTimeLeft = budgetOf(Math.max(timeouts.exploreMs, 60_000) * (most === forReview ? 4 : 1));
    for (const [index, lead] of leads.ofHead.entries()) {
      if (this.#fates.has(lead)) continue;
      // The clock never stops the search for a first finding: a slow machine must not turn a failure into a pass.
      const isEnough = this.#blocking >= most.blocking || (this.#blocking > 0 && !hasTimeLeft());
      if (index >= most.followed || isEnough) this.#fates.set(lead, "untried");
      else await this.#follow(lead);
    }

    const hasSpareTime = budgetOf(ofBaseMs);
    const mended = await this.#confirmSome(leads.ofBase, hasSpareTime);
    const shared = [...this.#withFate("shared"), ...(await this.#confirmSome(leads.shared, hasSpareTime))];
    const untried = this.#withFate("untried");
    const subject = plural(untried.length, "more lead");
    return {
      differences: this.#differences,
      failed: this.#failed,
      notes: [
        ...listing("Seen once on head, and not again from fresh data", this.#withFate("vanished")),
        ...listing("Seen on base too, and not replayed", shared),
        ...listing("Seen on base alone, and not replayed", mended),
      ],
      notReached: listing("seen once on head, and not replayed", untried).map((detail) => ({
        kind: "budget",
        subject,
        detail,
      })),
    };
  }

  get #blocking(): number {
    return this.#docket.findings.filter(({ blocking }) => blocking).length;
  }

  #withFate(fate: Fate): Lead[] {
    return [...this.#fates.keys()].filter((lead) => this.#fates.get(lead) === fate);
  }

  async #follow(lead: Lead): Promise<void> {
    const found = await this.#reproduce(lead);
    if (typeof found === "object") await this.#file(lead, found);
    this.#fates.set(lead, typeof found === "object" ? "filed" : (found ?? "vanished"));
  }

  async #file(lead: Lead, found: Reproduced): Promise<void> {
    if (lead.intent && found.failure.kind === (lead.failure?.kind ?? "broken-expectation"))
      this.#differences.push(...(await prominentDifference(this.#context, found, lead.intent)));
    else if ((await this.#docket.settle(found.workflow, found.failure, found.seen)).blocking)
      this.#failed.add(lead.episode.explorer);
  }

  /** Gives those that are left. */
  async #confirmSome(leads: Lead[], hasSpareTime: () => boolean): Promise<Lead[]> {
    const confirmed = new Set<Lead>();
    for (const lead of leads.filter(({ failure }) => failure?.kind !== "hang").slice(0, maxOfBase)) {
      if (this.#blocking > 0 || lead.seenOn === "head" || !hasSpareTime()) continue;
      const found = await this.#reproduce(lead);
      if (typeof found !== "object") continue;
      await this.#docket.settle(found.workflow, found.failure, found.seen);
      confirmed.add(lead);
    }
    return leads.filter((lead) => !confirmed.has(lead));
  }

  #reproduce(lead: Lead) {
    this.#context.progress({ state: "doing", message: `Trying from fresh data: ${shorten(oneLine(lead.title), 80)}` });
    return reproduce(this.#context, this.#tour.history, lead, this.#mocks);
  }
}

function listing(opening: string, leads: Lead[]): string[] {
  const titles = [...new Set(leads.map(({ title }) => shorten(oneLine(title), 120)))];
  const more = titles.length > maxListed ? `; and ${titles.length - maxListed} more` : "";
  return titles.length > 0 ? [`${opening}: ${titles.slice(0, maxListed).join("; ")}${more}.`] : [];
}
