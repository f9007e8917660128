import type { Explorer, Ground, Tour } from "../explorer.ts";
import { sampleFile } from "../sample-files.ts";
import { routeAt } from "./addresses.ts";
import { Atlas } from "./atlas.ts";
import { Doorman } from "./doorman.ts";
import { type Entrances, findEntrances } from "./entrances.ts";
import { Frontier, type Prospect } from "./frontier.ts";
import { isPlain, type Move } from "./move.ts";
import { movesOn } from "./moves.ts";
import { labelOf, targetOf } from "./naming.ts";
import { hasSaved } from "./requests.ts";
import { asksForPassword, type Screen } from "./screen.ts";
import { namedShortcuts } from "./source-hints.ts";
import { checkGuard } from "./suspicions/guards.ts";
import { Inspector } from "./suspicions/inspector.ts";
import { type Stride, Walk } from "./walk.ts";

/** Longer episodes save visits, and cost more to confirm. */
const episodeSteps = 12;
/** How many moves a visitor makes before logging in. */
const visitorMoves = 4;
const maxMoves = 400;
const maxReported = 3;

/** Uses the app in a browser as a curious person would, nearest to the change first. */
export const crawl: Explorer = async (tour, ground) => {
  const entrances = await findEntrances(tour, ground);
  if (entrances.front.length + entrances.side.length === 0) return;
  await new Crawl(tour, ground, await namedShortcuts(ground)).run(entrances);
};

/** A click that is remembered, and changes how the page looks and not what it says. */
function flipsSetting({ kind, harm }: Move, { before, last, after }: Stride): boolean {
  const isRestyled = last.base.page?.traces?.includes("elements") === true && before?.base.text === after.base.text;
  return kind === "click" && !harm && isRestyled && hasSaved(last.base);
}

class Crawl {
  readonly #tour: Tour;
  readonly #ground: Ground;
  readonly #shortcuts: string[];
  readonly #walk: Walk;
  readonly #frontier: Frontier;
  readonly #doorman: Doorman;
  readonly #inspector: Inspector;
  #atlas = new Atlas();

  constructor(tour: Tour, ground: Ground, shortcuts: string[]) {
    this.#tour = tour;
    this.#ground = ground;
    this.#shortcuts = shortcuts;
    this.#walk = new Walk(tour);
    this.#frontier = new Frontier(ground);
    this.#doorman = new Doorman(tour, ground, this.#walk);
    this.#inspector = new Inspector(tour, this.#walk, ground.change);
  }

  async run(entrances: Entrances): Promise<void> {
    await this.#enter(entrances);
    for (let moves = 0; moves < maxMoves && this.#tour.hasTimeLeft(); moves += 1) {
      if (this.#doorman.hasWayToTry && (moves >= visitorMoves || !this.#frontier.hasHarmless))
        await this.#logIn(entrances);
      const offered = new Set(this.#movesHere().map(({ key }) => key));
      const prospect = this.#frontier.take((one) => offered.has(one.move.key) && this.#canGoOnWith(one));
      if (!prospect) break;
      await this.#pursue(prospect);
      if (!this.#canGoOnWith(prospect)) await this.#checkGuards();
    }
    await this.#checkGuards();
    this.#inspector.finish();
    this.#doorman.reportWall();
    for (const { move, route } of this.#frontier.untried.slice(0, maxReported))
      this.#tour.missed("budget", `${move.name} at ${route}`, "the crawler did not get to it");
  }

  async #enter({ front, side }: Entrances): Promise<void> {
    for (const visit of [...front, ...side]) {
      if (!this.#tour.hasTimeLeft() || this.#atlas.has(visit) || this.#isBehindUs(visit.visit)) continue;
      const stride = await this.#walk.begin(`use the page at ${visit.visit}`, [visit]);
      if (!stride) continue;
      this.#note(stride.after, stride.reachedMore);
      await this.#inspector.review(stride);
    }
  }

  async #logIn(entrances: Entrances): Promise<void> {
    const landing = (await this.#doorman.logIn()) ? this.#walk.screen : undefined;
    // The login is an episode of its own.
    this.#walk.screen = undefined;
    if (!this.#tour.isLoggedIn) return;
    this.#atlas = new Atlas();
    this.#frontier.renew(({ move, route }) => isPlain(move) && !this.#doorman.isDoor(route), 0.5);
    const visit = landing && this.#walk.visitTo(landing.head.url);
    await this.#enter({ front: visit ? [visit] : [], side: [] });
    // An app that keeps its login in memory loses it with each visit, so the way to its pages leads through the form.
    const { screen } = this.#walk as Walk;
    if (landing && screen && asksForPassword(screen.head)) this.#note(landing, false);
    await this.#enter(entrances);
  }

  /** A user who is in has no use for the way in. Where that is the start page, it now shows something else. */
  #isBehindUs(address: string): boolean {
    return this.#tour.isLoggedIn && routeAt(address) !== "/" && this.#doorman.isDoor(routeAt(address));
  }

  /** A move that both sides can make is not spent in an episode that base has dropped out of. */
  #canGoOnWith({ isShared }: Prospect): boolean {
    const { screen } = this.#walk;
    if (!screen || (isShared && !screen.isShared)) return false;
    return this.#tour.steps.length < Math.max(episodeSteps, screen.trail.length + 4);
  }

  #movesHere(): Move[] {
    return this.#walk.screen ? movesOn(this.#walk.screen, this.#shortcuts) : [];
  }

  async #pursue(prospect: Prospect): Promise<void> {
    const { key, family, name, control } = prospect.move;
    if (control?.head.href && this.#isBehindUs(control.head.href)) return;
    let move = this.#canGoOnWith(prospect) ? this.#movesHere().find((one) => one.key === key) : undefined;
    if (!move) {
      const arrival = await this.#walk.begin(`${name} at ${prospect.route}`, prospect.trail);
      if (arrival) this.#note(arrival.after, false);
      const moves = this.#movesHere();
      // A link with an id in it is another once its record has been made again.
      move = moves.find((one) => one.key === key) ?? moves.find((one) => one.kind === "link" && one.family === family);
    }
    const stride = move && (await this.#make(move));
    if (!move || !stride || !flipsSetting(move, stride)) return;
    // A switch may work once, or one way only.
    const { selector } = move.control?.head ?? {};
    const back = this.#movesHere().find((one) => one.kind === "click" && one.control?.head.selector === selector);
    if (back) await this.#make(back);
  }

  async #make(move: Move): Promise<Stride | undefined> {
    const { steps, entries } = move.plan(this.#ground.random);
    const { control, kind, harm } = move;
    // Base may have the page although it has no link to it.
    const visit = control && !control.base && kind === "link" ? this.#walk.visitTo(control.head.href) : undefined;
    const stride =
      steps.length > 0 ? await this.#feedChooser(await this.#walk.take(visit ? [visit] : steps), move) : undefined;
    if (!stride) return undefined;
    if (harm !== "login") this.#note(stride.after, stride.reachedMore);
    await this.#inspector.review(stride, visit ? undefined : move, entries);

    const isSaved = hasSaved(stride.last.head) || hasSaved(stride.last.base);
    if (harm === "login" && (isSaved || kind !== "form") && this.#tour.isLoggedIn) {
      this.#tour.restart();
      this.#walk.screen = undefined;
    } else if (isSaved && !harm && kind !== "link" && isPlain(move)) {
      // Pages now have more to show, and after a form, buttons have more to work on.
      this.#frontier.renew(({ move: made }) => made.kind === "link" || (made.kind === "click" && kind === "form"), 2);
    }
    return stride;
  }

  async #feedChooser(stride: Stride | undefined, { control }: Move): Promise<Stride | undefined> {
    const accept = stride?.last.head.effects?.chooser;
    if (!control || accept === undefined) return stride;
    const file = sampleFile(accept, labelOf(control.head), this.#ground.random.word());
    return this.#walk.take([{ upload: targetOf(control), ...file }]);
  }

  #note(screen: Screen, isWarm: boolean): void {
    const isDoor = this.#doorman.notice(screen);
    // Logging in is the doorman's job.
    const isOurs = (move: Move) => !(isDoor && move.kind === "form" && move.harm === "login" && isPlain(move));
    this.#frontier.add(screen, movesOn(screen, this.#shortcuts).filter(isOurs), isWarm);
    const visit = screen.isShared && screen.head.url === screen.base.url && this.#walk.visitTo(screen.head.url);
    if (visit) this.#atlas.add(visit, isDoor);
  }

  async #checkGuards(): Promise<void> {
    for (const visit of this.#tour.isLoggedIn ? this.#atlas.takeUnchecked() : []) {
      this.#walk.screen = undefined;
      if (this.#tour.hasTimeLeft()) await checkGuard(this.#tour, visit, this.#ground.change);
    }
  }
}
