import { routeAt } from "./addresses.ts";
import type { Visit } from "./entrances.ts";

const keyOf = ({ visit, service = "" }: Visit) => `${service} ${routeAt(visit)}`;

/** The pages that one user has seen, one of each route. */
export class Atlas {
  readonly #seen = new Set<string>();
  readonly #unchecked: Visit[] = [];

  has(visit: Visit): boolean {
    return this.#seen.has(keyOf(visit));
  }

  /** `isDoor`: it is where one logs in, and so is open to all. */
  add(visit: Visit, isDoor: boolean): void {
    if (!this.has(visit) && !isDoor) this.#unchecked.push(visit);
    this.#seen.add(keyOf(visit));
  }

  /** Those that a visitor has not yet asked for. */
  takeUnchecked(): Visit[] {
    return this.#unchecked.splice(0);
  }
}
