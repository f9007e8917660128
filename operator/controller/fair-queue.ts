import type { Settings } from "../settings.ts";

type Limits = Pick<Settings["queue"], "maxRuns" | "maxRunsPerRepository">;

/** What one run has and wants. */
export interface Claim {
  repository: string;
  /** How many places its sandboxes take. */
  holds: number;
  /** Only for a run that wants a place. */
  waitsSince?: number;
}

/**
 * Shares out places. The next one goes to the repository that holds the fewest, then to the one that was served
 * longest ago, and within a repository to the run that has waited longest.
 */
export class FairQueue {
  readonly #limits: Limits;
  readonly #claims = new Map<string, Claim>();
  /** These count as holding a place, until their claim says that they do or that they no longer wait. */
  readonly #granted = new Set<string>();
  readonly #lastServed = new Map<string, number>();
  #grants = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  set(key: string, claim: Claim | undefined): void {
    const isSameWait = claim?.waitsSince !== undefined && claim.waitsSince === this.#claims.get(key)?.waitsSince;
    if (!isSameWait) this.#granted.delete(key);
    if (claim && (claim.holds > 0 || claim.waitsSince !== undefined)) this.#claims.set(key, claim);
    else this.#claims.delete(key);
  }

  isGranted(key: string): boolean {
    return this.#granted.has(key);
  }

  hasPlace(key: string): boolean {
    return this.#granted.has(key) || Boolean(this.#claims.get(key)?.holds);
  }

  /** Hands out the free places, and returns who got them. */
  grant(): string[] {
    const held = this.#held();
    let free = this.#limits.maxRuns - [...held.values()].reduce((sum, count) => sum + count, 0);
    const granted: string[] = [];
    for (const { key, repository, round } of free > 0 ? this.#inOrder(held) : []) {
      if (free-- === 0 || round >= this.#limits.maxRunsPerRepository) break;
      this.#granted.add(key);
      this.#lastServed.set(repository, ++this.#grants);
      granted.push(key);
    }
    return granted;
  }

  /** Who waits, in the order in which they would be served now, and the limit that keeps each waiting. */
  waiting(): { key: string; limit: keyof Limits }[] {
    const held = this.#held();
    return this.#inOrder(held).map(({ key, repository }) => ({
      key,
      limit: (held.get(repository) ?? 0) >= this.#limits.maxRunsPerRepository ? "maxRunsPerRepository" : "maxRuns",
    }));
  }

  #held(): Map<string, number> {
    const held = new Map<string, number>();
    for (const [key, { repository, holds }] of this.#claims)
      held.set(repository, (held.get(repository) ?? 0) + holds + Number(this.#granted.has(key)));
    return held;
  }

  /** A run's round is how many places its repository would hold by the time that it is served. */
  #inOrder(held: Map<string, number>) {
    const rounds = new Map(held);
    return [...this.#claims]
      .filter(([key, { waitsSince }]) => waitsSince !== undefined && !this.#granted.has(key))
      .sort(([, a], [, b]) => Number(a.waitsSince) - Number(b.waitsSince))
      .map(([key, { repository }]) => {
        const round = rounds.get(repository) ?? 0;
        rounds.set(repository, round + 1);
        return { key, repository, round, served: this.#lastServed.get(repository) ?? 0 };
      })
      .sort((a, b) => a.round - b.round || a.served - b.served);
  }
}
