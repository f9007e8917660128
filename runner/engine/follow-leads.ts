import type { ExplorerName } from "../../crds/config.ts";
import type { Mocks } from "../../crds/mock.ts";
import { oneLine, plural, shorten } from "../../lib/text.ts";
import type { Lead } from "../tour/leads.ts";
import type { LockStepTour } from "../tour/tour.ts";
import { isAlone } from "./alone.ts";
import { budgetOf, type RunContext } from "./context.ts";
import type { Docket } from "./docket.ts";
import { prominentDifference } from "./prominent.ts";
import { reproduce } from "./reproduce.ts";
import type { Yield } from "./yield.ts";

/** More would add minutes to a verdict that is already plain. */
const forChange = { blocking: 5, followed: 12 };
/** A review is asked for a list, and not only for a verdict. */
const forReview = { blocking: 25, followed: 40 };
/** Failures that base has are no concern of the change, so few are confirmed, and only while there is time. */
const maxOfBase = 2;
const ofBaseMs = 20_000;
const maxListed = 12;

export interface Followed extends Omit<Yield, "runs"> {
  /** The explorers whose steps a blocking finding came from. */
  failed: Set<ExplorerName>;
}

/** Turns what a tour saw into findings and prominent differences, and accounts for the rest. */
export async function followLeads(
  context: RunContext,
  { leads, history }: LockStepTour,
  docket: Docket,
  mocks: Mocks,
): Promise<Followed> {
  const followed: Followed = { differences: [], notReached: [], notes: [], failed: new Set() };
  const fresh = (lead: Lead) => {
    context.progress({ state: "doing", message: `Trying from fresh data: ${shorten(oneLine(lead.title), 80)}` });
    return reproduce(context, history, lead, mocks);
  };
  const blocking = () => docket.findings.filter((finding) => finding.blocking).length;
  const [vanished, untried, shared]: [Lead[], Lead[], Lead[]] = [[], [], []];

  const most = isAlone(context.sides) ? forReview : forChange;
  const hasTimeLeft = budgetOf(Math.max(context.timeouts.exploreMs, 60_000) * (most === forReview ? 4 : 1));
  for (const [index, lead] of leads.ofHead.entries()) {
    // The clock never stops the search for a first finding: a slow machine must not turn a failure into a pass.
    if (index >= most.followed || blocking() >= most.blocking || (blocking() > 0 && !hasTimeLeft())) {
      untried.push(lead);
      continue;
    }
    const found = await fresh(lead);
    if (found === "shared") shared.push(lead);
    else if (!found) vanished.push(lead);
    else if (lead.intent && found.failure.kind === (lead.failure?.kind ?? "broken-expectation"))
      followed.differences.push(...(await prominentDifference(context, found, lead.intent)));
    else if ((await docket.settle(found.workflow, found.failure, found.seen)).blocking)
      followed.failed.add(lead.episode.explorer);
  }

  const hasSpareTime = budgetOf(ofBaseMs);
  const confirmSome = async (list: Lead[]) => {
    const left = [...list];
    for (const lead of list.filter(({ failure }) => failure?.kind !== "hang").slice(0, maxOfBase)) {
      const found = blocking() === 0 && lead.seenOn !== "head" && hasSpareTime() ? await fresh(lead) : undefined;
      if (typeof found !== "object") continue;
      await docket.settle(found.workflow, found.failure, found.seen);
      left.splice(left.indexOf(lead), 1);
    }
    return left;
  };
  const mended = await confirmSome(leads.ofBase);
  shared.push(...(await confirmSome(leads.shared)));

  followed.notes.push(
    ...listing("Seen once on head, and not again from fresh data", vanished),
    ...listing("Seen on base too, and not replayed", shared),
    ...listing("Seen on base alone, and not replayed", mended),
  );
  for (const detail of listing("seen once on head, and not replayed", untried))
    followed.notReached.push({ kind: "budget", subject: plural(untried.length, "more lead"), detail });
  return followed;
}

function listing(opening: string, leads: Lead[]): string[] {
  const titles = [...new Set(leads.map(({ title }) => shorten(oneLine(title), 120)))];
  const more = titles.length > maxListed ? `; and ${titles.length - maxListed} more` : "";
  return titles.length > 0 ? [`${opening}: ${titles.slice(0, maxListed).join("; ")}${more}.`] : [];
}
