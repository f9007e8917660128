import type { ExplorerName } from "../../crds/config.ts";
import type { NotReached, SideRole } from "../../crds/report.ts";
import type { Step } from "../../crds/step.ts";
import { savedBy, variablesIn } from "../../crds/variables.ts";
import { isFatal } from "../checks/failure.ts";
import { routeOf } from "../checks/normalise.ts";
import { isAlone, onEach } from "../engine/alone.ts";
import type { Seen, Suspicion, Tour } from "../explorers/explorer.ts";
import { isMockable } from "../gateway/protocol.ts";
import type { Exchange } from "../session/observation.ts";
import type { Session } from "../session/session.ts";
import { contrastOf } from "./contrast.ts";
import { doneSteps, type Episode, loosened, mayWrite, newEpisode, savedAll } from "./episode.ts";
import { History } from "./history.ts";
import { Leads } from "./leads.ts";
import { type Footstep, Walker, type WalkerSetup } from "./walker.ts";

/** With this many leads there is more to confirm than there is time for. */
const enoughLeads = 25;
const maxTraffic = 1000;

/** A side did not come up again after a restart. */
export class TourOver extends Error {}

/**
 * Takes both sides through the steps that explorers choose, and keeps what a replay of any of them needs. A side that
 * is alone takes each step once, and explorers see it in both roles.
 */
export class LockStepTour implements Tour {
  readonly history = new History();
  readonly leads = new Leads();
  readonly notReached: NotReached[] = [];
  readonly traffic: Exchange[] = [];
  readonly #setups: Record<SideRole, WalkerSetup>;
  readonly #onEpisode: (episode: Episode) => void;
  /** Asked between episodes. It may give work that needs the sides, after which the tour goes on from fresh data. */
  interlude: () => (() => Promise<unknown>) | undefined = () => undefined;
  /** Interludes take none of the explorers' time. */
  pausedMs = 0;
  readonly #reached = new Set<string>();
  /** The variables that the present users have saved. */
  readonly #saved = new Set<string>();
  #walkers: Record<SideRole, Walker> | undefined;
  #needsRestart = true;
  #era = 0;
  #episode = newEpisode("", "crawler", 0);
  #deadline = 0;

  constructor(setups: Record<SideRole, WalkerSetup>, onEpisode: (episode: Episode) => void) {
    this.#setups = setups;
    this.#onEpisode = onEpisode;
  }

  handTo(explorer: ExplorerName, ms: number): void {
    this.#deadline = Date.now() + ms;
    this.#open(explorer, explorer);
  }

  get isOutOfTime(): boolean {
    return Date.now() >= this.#deadline;
  }

  hasTimeLeft(): boolean {
    return !this.isOutOfTime && this.leads.ofHead.filter(({ intent }) => !intent).length < enoughLeads;
  }

  begin(name: string): void {
    this.#open(name, this.#episode.explorer);
    this.#onEpisode(this.#episode);
  }

  get steps(): readonly Step[] {
    return [...this.#episode.steps];
  }

  async perform(step: Step): Promise<Seen> {
    const episode = this.#episode;
    if (this.history.episodes.at(-1) !== episode) {
      await this.#pause();
      this.history.episodes.push(episode);
    }
    if (this.#needsRestart) await this.#setOut();
    if (episode.steps.length === 0) episode.era = this.#era;
    await this.#resupply(step);

    const startedAt = Date.now();
    const both = await this.#take(step);
    const { head, base } = both;
    episode.durationMs += Date.now() - startedAt;
    this.#record(episode, both);
    this.leads.note(episode, isAlone(both) ? { head } : both);

    const known = this.#reached.size;
    for (const { file, line } of head.ran) this.#reached.add(`${file}:${line}`);
    const isOver = [...head.failures, ...base.failures].some(isFatal);
    // A command that crashes or hangs has harmed no server.
    this.#needsRestart = isOver && (!("run" in step) || [head, base].some((one) => one.observation.outages.length > 0));
    return {
      head: head.observation,
      base: base.observation,
      ran: head.ran,
      reachedMore: this.#reached.size > known,
      failed: { head: head.failures.length > 0, base: base.failures.length > 0 },
      isFatal: isOver,
    };
  }

  async inspect<T>(ask: (session: Session) => Promise<T>): Promise<Record<SideRole, T>> {
    const walkers = this.#walkers ?? (await this.#setOut());
    return onEach(walkers, ({ session }) => ask(session));
  }

  keepAsLogin(): void {
    this.#episode.isLogin = true;
  }

  get isLoggedIn(): boolean {
    return this.history.logins.length > 0;
  }

  restart(): void {
    this.#needsRestart = true;
  }

  suspect(suspicion: Suspicion): void {
    if (!isAlone(this.#setups)) this.leads.suspect(this.#episode, suspicion);
  }

  missed(kind: NotReached["kind"], subject: string, detail: string): void {
    this.notReached.push({ kind, subject, detail });
  }

  async close(): Promise<void> {
    const walkers = this.#walkers;
    this.#walkers = undefined;
    if (walkers) await onEach(walkers, (walker) => walker.close());
  }

  #open(name: string, explorer: ExplorerName): void {
    // The server that a step started must not stand in for the usual one in episodes that know nothing of it.
    if (this.#episode.steps.some((step) => "start" in step)) this.restart();
    this.#episode = newEpisode(name, explorer, this.#era);
  }

  async #pause(): Promise<void> {
    const work = this.interlude();
    if (!work) return;
    const startedAt = Date.now();
    await this.close();
    await work();
    this.restart();
    this.pausedMs += Date.now() - startedAt;
    this.#deadline += Date.now() - startedAt;
  }

  async #setOut(): Promise<Record<SideRole, Walker>> {
    await this.close();
    const { head, base } = await onEach(this.#setups, Walker.setOut);
    if (!head || !base) {
      await (head ?? base)?.close();
      throw new TourOver(`${head ? "base" : "head"} did not start again`);
    }
    this.#walkers = { head, base };
    this.#needsRestart = false;
    this.#era += 1;
    this.#saved.clear();
    const logins = this.history.logins.filter((login) => login !== this.#episode);
    if (logins.length > 0) await this.#repeat(this.history.withNeeds(logins));
    return this.#walkers;
  }

  /** A restart loses the records that earlier episodes made, so they are made again when a step names one. */
  async #resupply(step: Step): Promise<void> {
    const lost = variablesIn(step).filter((name) => !this.#saved.has(name));
    const references = lost.map((name) => `\${${name}}`);
    await this.#repeat(this.history.suppliersOf(references, this.#episode).filter(({ isLogin }) => !isLogin));
  }

  async #repeat(episodes: Episode[]): Promise<void> {
    for (const step of episodes.flatMap(doneSteps)) await this.#take(step);
  }

  async #take(step: Step): Promise<Record<SideRole, Footstep>> {
    const walkers = this.#walkers ?? (await this.#setOut());
    for (const name of savedBy(step)) this.#saved.add(name);
    return onEach(walkers, (walker) => walker.take(step));
  }

  #record(episode: Episode, { head, base }: Record<SideRole, Footstep>): void {
    const [ours, theirs] = [head.observation, base.observation];
    const step = !ours.blocked && (head.isUnmet || base.isUnmet) ? loosened(ours) : { ...ours.step };
    episode.steps.push(step);
    if (ours.blocked) episode.blocked.add(step);
    else episode.isHeadOnly ||= theirs.blocked !== undefined || (savedAll(ours) && !savedAll(theirs));
    episode.writes ||= mayWrite(ours);
    episode.hasFailure ||= head.failures.length + base.failures.length > 0;
    for (const exchange of ours.exchanges ?? []) episode.outcomes.add(`${routeOf(exchange)} ${exchange.result}`);
    episode.contrast = Math.max(episode.contrast, contrastOf(ours, theirs));
    for (const { host } of ours.calls.filter(isMockable)) {
      if (theirs.calls.some((call) => call.host === host)) episode.hosts.add(host);
    }
    if (ours.page) this.traffic.push(...(ours.exchanges ?? []).slice(0, maxTraffic - this.traffic.length));
  }
}
