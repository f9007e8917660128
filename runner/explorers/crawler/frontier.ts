import type { Step } from "../../../crds/step.ts";
import type { Ground } from "../explorer.ts";
import { weightOfAddress } from "../impacted.ts";
import { isPlain, type Move } from "./move.ts";
import type { Screen } from "./screen.ts";

/** A move that has not been made, and the way to a screen that offers it. */
export interface Prospect {
  move: Move;
  trail: Step[];
  route: string;
  isShared: boolean;
  worth: number;
}

const maxProspects = 2000;
const maxTrail = 24;
const maxRounds = 3;
/** Going back costs a few steps, so a move that is at hand wins over one that is a little better. */
const atHandBonus = 1.6;

const worthOfKind = { form: 5, draft: 4.5, link: 4, click: 3.5, gesture: 3.5, choice: 3, key: 3 };
const costOfManner = { plausible: 0, sparse: 2.5, empty: 3, odd: 4.5, choices: 2 };
const costOfHarm = { data: 4.5, login: 20 };

const leadsToLogin = /\b(log|sign)[ _-]?(in|up)\b|register|create (an )?account/i;

/** What is left to try, the most promising first. */
export class Frontier {
  readonly #ground: Pick<Ground, "change" | "impact" | "random">;
  readonly #open = new Map<string, Prospect>();
  readonly #made = new Map<string, { prospect: Prospect; times: number }>();
  readonly #madeOfFamily = new Map<string, number>();

  constructor(ground: Pick<Ground, "change" | "impact" | "random">) {
    this.#ground = ground;
  }

  /** `isWarm`: changed code ran on the way here. */
  add(screen: Screen, moves: Move[], isWarm: boolean): void {
    const { trail, route, isShared } = screen;
    if (trail.length > maxTrail) return;
    for (const move of moves) {
      const known = this.#open.get(move.key);
      if (known ? !isBetterWay(screen, known) : this.#made.has(move.key) || this.#open.size >= maxProspects) continue;
      const worth = known?.worth ?? this.#worthOf(move, route) + (isWarm && move.kind !== "link" ? 1.5 : 0);
      this.#open.set(move.key, { move, trail, route, isShared, worth });
    }
  }

  /** The best prospect, now counted as made. `atHand` tells those that need no going back. */
  take(atHand: (prospect: Prospect) => boolean): Prospect | undefined {
    let best: { prospect: Prospect; score: number } | undefined;
    for (const prospect of this.#open.values()) {
      const { move, worth, trail } = prospect;
      const alike = this.#made.has(move.key) ? 0 : (this.#madeOfFamily.get(move.family) ?? 0);
      if (alike >= move.familySize && this.#near(move.subject) < 2 + alike / 10) continue;
      const score = worth - alike + (atHand(prospect) ? atHandBonus : -0.1 * trail.length);
      if (!best || score > best.score) best = { prospect, score };
    }
    if (!best) return undefined;
    const { key, family } = best.prospect.move;
    const times = this.#made.get(key)?.times ?? 0;
    this.#open.delete(key);
    this.#made.set(key, { prospect: best.prospect, times: times + 1 });
    if (times === 0) this.#madeOfFamily.set(family, (this.#madeOfFamily.get(family) ?? 0) + 1);
    return best.prospect;
  }

  /** Moves that were made are worth making again, for less, since what they work on has changed. */
  renew(isStale: (prospect: Prospect) => boolean, cost: number): void {
    for (const [key, { prospect, times }] of this.#made) {
      if (times >= maxRounds || this.#open.has(key) || prospect.move.harm || !isStale(prospect)) continue;
      this.#open.set(key, { ...prospect, worth: this.#worthOf(prospect.move, prospect.route) - cost * times });
    }
  }

  get hasHarmless(): boolean {
    return [...this.#open.values()].some(({ move }) => move.harm !== "login" && !this.#madeOfFamily.has(move.family));
  }

  /** What is open and unlike any move that was made. */
  get untried(): Prospect[] {
    const isNew = ({ move }: Prospect) => !this.#madeOfFamily.has(move.family) && isPlain(move);
    return [...this.#open.values()].filter(isNew).sort((a, b) => b.worth - a.worth);
  }

  #worthOf(move: Move, route: string): number {
    const { kind, manner = "plausible", harm, control, subject } = move;
    const cost = costOfManner[typeof manner === "number" ? "choices" : manner] + (harm ? costOfHarm[harm] : 0);
    const nearness = this.#near(subject) + (kind === "link" ? 0 : this.#near(route) / 2);
    const impact = 2 * weightOfAddress(this.#ground.impact, move.destination ?? route, "GET");
    const isNew = control !== undefined && !control.base;
    const opensDoor = kind !== "form" && leadsToLogin.test(`${subject} ${control?.head.name}`);
    const chance = this.#ground.random.below(100) / 1000;
    return worthOfKind[kind] - cost + nearness + impact + (isNew ? 0.5 : 0) + (opensDoor ? 2 : 0) + chance;
  }

  #near(subject: string): number {
    return this.#ground.change.nearness(subject.slice(0, 300));
  }
}

function isBetterWay({ trail, isShared }: Screen, known: Prospect): boolean {
  return isShared === known.isShared ? trail.length < known.trail.length : isShared;
}
