import type { SideRole } from "../../../crds/report.ts";
import type { Step } from "../../../crds/step.ts";
import { followsLack } from "../../checks/outside-lack.ts";
import type { Observation } from "../../session/observation.ts";
import type { Seen, Tour } from "../explorer.ts";
import { isLastingPlace, originOf, placeOf, routeAt } from "./addresses.ts";
import type { Visit } from "./entrances.ts";
import { pairControls } from "./pairing.ts";
import { withPinsAsPasswords } from "./pins.ts";
import { documentOf, isStatus } from "./requests.ts";
import type { Screen, Sight } from "./screen.ts";

/** Some steps, and what came of them. */
export interface Stride {
  /** Absent at the start of an episode. */
  before?: Screen;
  /** What the step before the last showed. */
  previous?: Seen;
  last: Seen;
  after: Screen;
  reachedMore: boolean;
}

const nothing = { controls: [], gestures: [], hearsKeys: false, isCovered: false, hasMedia: false };

/** Takes steps on a tour, and keeps track of where they lead. */
export class Walk {
  /** Absent where there is no going on: after a crash, a step that head could not do, or outside the app. */
  screen: Screen | undefined;
  readonly #tour: Tour;
  #service: Pick<Visit, "service"> = {};
  #origin: string | undefined;
  #sufferings: Record<SideRole, string[]> = { head: [], base: [] };

  constructor(tour: Tour) {
    this.#tour = tour;
  }

  /** Starts an episode. */
  async begin(name: string, trail: Step[]): Promise<Stride | undefined> {
    const [first] = trail;
    this.#tour.begin(name);
    this.#service = first && "service" in first && first.service ? { service: first.service } : {};
    this.#origin = undefined;
    this.#sufferings = { head: [], base: [] };
    this.screen = undefined;
    return this.take(trail);
  }

  async take(steps: Step[]): Promise<Stride | undefined> {
    const before = this.screen;
    let { trail = [], isShared = true } = before ?? {};
    const all: Seen[] = [];
    this.screen = undefined;
    for (const step of steps) {
      const seen = await this.#tour.perform(step);
      all.push(seen);
      for (const side of ["head", "base"] as const) this.#sufferings[side].push(...sufferingsIn(seen[side]));
      this.#origin ??= originOf(seen.head.exchanges?.[0]?.url ?? seen.head.page?.url ?? "");
      if (seen.isFatal || seen.head.blocked) return undefined;
      if (seen.head.page && originOf(seen.head.page.url) !== this.#origin) return undefined;
      isShared = (isShared || "visit" in step) && canFollow(seen);
      trail = this.#shortcutTo(seen) ?? ("visit" in step ? [step] : isIdle(seen.head) ? trail : [...trail, step]);
    }
    const last = all.at(-1);
    if (!last?.head.page) return undefined;
    const { head, base } = await this.#look(last);
    // The "Delete" of a new confirmation is not the "Delete" of base's next row.
    const isAsking = head.isCovered && !base.isCovered && before !== undefined && !before.head.isCovered;
    const pairs = pairControls(head.controls, isShared && !isAsking ? base.controls : []);
    this.screen = { head, base, route: routeAt(head.url), pairs, trail, isShared };
    const reachedMore = all.some((seen) => seen.reachedMore);
    return { before, previous: all.at(-2), last, after: this.screen, reachedMore };
  }

  /** A step that opens `url`, if that will mean the same in a replay. */
  visitTo(url: string): Visit | undefined {
    const place = placeOf(url);
    return originOf(url) === this.#origin && isLastingPlace(place) ? { visit: place, ...this.#service } : undefined;
  }

  /** A page that both sides have just loaded from one address needs no more than a visit. */
  #shortcutTo({ head, base }: Seen): Step[] | undefined {
    const url = head.page?.url ?? "";
    const isLoaded = documentOf(head)?.method === "GET" && placeOf(url) === placeOf(base.page?.url ?? "");
    const visit = isLoaded ? this.visitTo(url) : undefined;
    return visit && [visit];
  }

  async #look(seen: Seen): Promise<Record<SideRole, Sight>> {
    const surveys = await this.#tour.inspect(async ({ browser }) => ({
      ...((await browser?.survey()) ?? nothing),
      lacking: browser?.lacking ?? [],
    }));
    const sightOf = (side: SideRole) => {
      const page = seen[side].page ?? { url: "", text: "" };
      const controls = withPinsAsPasswords(surveys[side].controls, page.text);
      return { ...page, ...surveys[side], controls, sufferings: [...this.#sufferings[side]] };
    };
    return { head: sightOf("head"), base: sightOf("base") };
  }
}

/** A key that left no mark is no part of the way. */
function isIdle({ step, page, exchanges = [] }: Observation): boolean {
  return "press" in step && page?.traces?.length === 0 && exchanges.length === 0;
}

function sufferingsIn({ pageErrors = [], console = [] }: Observation): string[] {
  const logged = console.filter(({ level }) => level === "error").map((line) => ({ ...line, message: line.text }));
  return [...pageErrors, ...logged].filter(followsLack).map(({ message }) => message);
}

function canFollow({ head, base }: Seen): boolean {
  const isAbsent = (result: Parameters<typeof isStatus>[0]) => isStatus(result, 404, 406);
  return !base.blocked && (!isAbsent(documentOf(base)?.result) || isAbsent(documentOf(head)?.result));
}
