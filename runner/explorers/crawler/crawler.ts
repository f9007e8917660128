import type { Explorer, Ground, Tour } from "../explorer.ts";
import { routeAt } from "./addresses.ts";
import { type Entrances, findEntrances, type Visit } from "./entrances.ts";
import { Frontier, type Prospect } from "./frontier.ts";
import { Doorman } from "./login.ts";
import { type Move, movesOn } from "./moves.ts";
import { labelOf, targetOf } from "./pairing.ts";
import { sampleFor } from "./samples.ts";
import { hasSaved } from "./screen.ts";
import { namedShortcuts } from "./source-hints.ts";
import { Inspector } from "./suspicions/inspector.ts";
import { checkGuard } from "./suspicions/logins.ts";
import { type Stride, Walk } from "./walk.ts";

/** Longer episodes save visits, and cost more to confirm. */
const episodeSteps = 12;
/** How many moves a visitor makes before logging in. */
const visitorMoves = 4;
const maxMoves = 400;

/** Uses the app in a browser as a curious person would, nearest to the change first. */
export const crawl: Explorer = async (tour, ground) => {
  const entrances = await findEntrances(tour, ground);
  if (entrances.front.length + entrances.side.length === 0) return;
  await new Crawl(tour, ground, entrances, await namedShortcuts(ground)).run();
};

class Crawl {
  readonly #tour: Tour;
  readonly #ground: Ground;
  readonly #entrances: Entrances;
  readonly #shortcuts: string[];
  readonly #walk: Walk;
  readonly #frontier: Frontier;
  readonly #doorman: Doorman;
  readonly #inspector: Inspector;
  /** A way to open each route that the present user has seen, where there is one. */
  readonly #pages = new Map<string, Visit | undefined>();
  readonly #guardsChecked = new Set<string>();

  constructor(tour: Tour, ground: Ground, entrances: Entrances, shortcuts: string[]) {
    this.#tour = tour;
    this.#ground = ground;
    this.#entrances = entrances;
    this.#shortcuts = shortcuts;
    this.#walk = new Walk(tour);
    this.#frontier = new Frontier(ground);
    this.#doorman = new Doorman(tour, ground, this.#walk);
    this.#inspector = new Inspector(tour, this.#walk, ground.change);
  }

  async run(): Promise<void> {
    await this.#enter();
    for (let moves = 0; moves < maxMoves && this.#tour.hasTimeLeft(); moves += 1) {
      if (moves >= visitorMoves && this.#doorman.hasWayToTry) await this.#logIn();
      const prospect = this.#next();
      if (prospect) await this.#pursue(prospect);
      else if (this.#doorman.hasWayToTry) await this.#logIn();
      else break;
      if (!this.#walk.screen || this.#tour.steps.length >= episodeSteps) await this.#checkGuards();
    }
    await this.#checkGuards();
    this.#inspector.finish();
    this.#doorman.reportWall();
    for (const { move, route } of this.#frontier.untried.slice(0, 5))
      this.#tour.missed("budget", `${move.name} at ${route}`, "The crawler's time ran out. Raise timeouts.explore");
  }

  async #enter(): Promise<void> {
    for (const visit of [...this.#entrances.front, ...this.#entrances.side]) {
      if (
        !this.#tour.hasTimeLeft() ||
        this.#pages.has(routeAt(`http://localhost${visit.visit}`) + (visit.service ?? ""))
      )
        continue;
      const stride = await this.#walk.begin(`use the page at ${visit.visit}`, [visit]);
      if (stride) await this.#absorb(stride);
    }
  }

  async #logIn(): Promise<void> {
    const isIn = await this.#doorman.logIn();
    const landing = this.#walk.screen;
    // The login is an episode of its own.
    this.#walk.screen = undefined;
    if (!isIn) return;
    this.#pages.clear();
    this.#frontier.renew(({ fields, manner = "plausible" }) => manner === "plausible" && !fields.some(isPassword), 0);
    const visit = landing && this.#walk.visitTo(landing.head.url);
    const stride = visit && (await this.#walk.begin(`use the page at ${visit.visit}`, [visit]));
    if (stride) await this.#absorb(stride);
    await this.#enter();
  }

  #next(): Prospect | undefined {
    const offered = new Set(this.#movesHere().map(({ key }) => key));
    return this.#frontier.take((prospect) => offered.has(prospect.move.key) && this.#canGoOnWith(prospect));
  }

  /** A move that both sides can make is not spent in an episode that base has dropped out of. */
  #canGoOnWith({ isShared }: Prospect): boolean {
    const { screen } = this.#walk;
    if (!screen || (isShared && !screen.isShared)) return false;
    return this.#tour.steps.length < Math.max(episodeSteps, screen.trail.length + 4);
  }

  #movesHere(): Move[] {
    const moves = this.#walk.screen ? movesOn(this.#walk.screen, this.#shortcuts) : [];
    // Whoever gets in by such a form would be another user than the tour knows of.
    const wouldLogIn = ({ fields, manner, harm }: Move) => fields.some(isPassword) && manner !== "empty" && !harm;
    return moves.filter((move) => !wouldLogIn(move));
  }

  async #pursue(prospect: Prospect): Promise<void> {
    const find = () => this.#movesHere().find(({ key }) => key === prospect.move.key);
    let move = this.#canGoOnWith(prospect) ? find() : undefined;
    if (!move) {
      const arrival = await this.#walk.begin(`${prospect.move.name} at ${prospect.route}`, prospect.trail);
      if (arrival) this.#note(arrival);
      // A link that has an id in it is another once the record has been made again.
      move = find() ?? this.#movesHere().find(({ kind, family }) => kind === "link" && family === prospect.move.family);
    }
    if (move) await this.#make(move);
  }

  async #make(move: Move): Promise<void> {
    const { control, harm } = move;
    const { steps, entries } = move.plan(this.#ground.random);
    // Base may have the page although it has no link to it.
    const visit = control && !control.base && move.kind === "link" ? this.#walk.visitTo(control.head.href) : undefined;
    let stride = steps.length > 0 ? await this.#walk.take(visit ? [visit] : steps) : undefined;
    const accept = stride?.last.head.effects?.chooser;
    if (control && accept !== undefined) {
      const file = sampleFor(accept, labelOf(control.head), this.#ground.random.word());
      stride = await this.#walk.take([{ upload: targetOf(control), ...file }]);
    }
    if (stride) await this.#absorb(stride, visit ? undefined : move, entries);
    if (
      stride &&
      !harm &&
      move.kind !== "link" &&
      (move.manner ?? "plausible") === "plausible" &&
      hasSaved(stride.last.head)
    )
      this.#frontier.renew(
        (made) => made.kind === "link" || (made.kind === "click" && move.kind === "form" && made.key !== move.key),
        2,
      );
    if (harm === "login" && this.#tour.isLoggedIn) {
      this.#tour.restart();
      this.#walk.screen = undefined;
    }
  }

  async #absorb(stride: Stride, move?: Move, entries?: Parameters<Inspector["review"]>[2]): Promise<void> {
    if (move?.harm !== "login") this.#note(stride);
    await this.#inspector.review(stride, move, entries);
  }

  #note({ after, reachedMore }: Stride): void {
    this.#frontier.add(after, this.#movesHere(), reachedMore);
    this.#doorman.notice(after);
    const isAlike = after.isShared && after.head.url === after.base.url;
    const visit = isAlike ? this.#walk.visitTo(after.head.url) : undefined;
    this.#pages.set(after.route + (visit?.service ?? ""), visit ?? this.#pages.get(after.route));
  }

  async #checkGuards(): Promise<void> {
    for (const [route, visit] of this.#tour.isLoggedIn ? this.#pages : []) {
      if (!visit || this.#guardsChecked.has(route) || !this.#tour.hasTimeLeft()) continue;
      this.#guardsChecked.add(route);
      this.#walk.screen = undefined;
      await checkGuard(this.#tour, visit, route, this.#ground.change);
    }
  }
}

const isPassword = ({ head }: Move["fields"][number]) => head.type === "password";
