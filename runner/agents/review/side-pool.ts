import pLimit, { type LimitFunction } from "p-limit";
import type { Side } from "../../side/side.ts";
import type { Annex } from "../annex.ts";
import type { Crew } from "../crew.ts";
import { bringUpTwin, placeTwin } from "../twins.ts";
import { mocksWith } from "./take.ts";

/** Lends each investigation a copy of head. Where none can be had, they take turns on head itself. */
export class SidePool {
  readonly #crew: Crew;
  readonly #annex: Annex;
  readonly #turns: LimitFunction;
  readonly #onHead = pLimit(1);
  readonly #idle: Side[] = [];
  #makesTwins: boolean;
  #made = 0;

  constructor(crew: Crew, annex: Annex, size: number) {
    this.#crew = crew;
    this.#annex = annex;
    this.#turns = pLimit(Math.max(size, 1));
    this.#makesTwins = size > 0;
  }

  lend<T>(work: (side: Side) => Promise<T>): Promise<T> {
    return this.#turns(async () => {
      this.#crew.budget.signal.throwIfAborted();
      const twin = (await this.#reuse()) ?? (this.#makesTwins ? await this.#make() : undefined);
      if (!twin) return this.#onHead(() => work(this.#crew.context.sides.head));
      return work(twin).finally(() => this.#idle.push(twin));
    });
  }

  /** The last agent's scripts may have wrecked a copy, so it must first show that it still starts. */
  async #reuse(): Promise<Side | undefined> {
    const { context, budget } = this.#crew;
    const twin = this.#idle.pop();
    if (!twin) return undefined;
    const startup = await budget.within(twin.reset(mocksWith(context.configs, {}))).catch(() => undefined);
    if (startup && !startup.failure) return twin;
    await this.#annex.removeSide(twin.name);
    budget.signal.throwIfAborted();
    return undefined;
  }

  async #make(): Promise<Side | undefined> {
    this.#made += 1;
    const name = `${this.#made}`;
    const make = async () => bringUpTwin(await placeTwin(this.#crew, this.#annex, { role: "head", name }));
    const twin = await this.#crew.bestEffort(() => this.#crew.budget.within(make()));
    if (twin) return twin;
    this.#makesTwins = false;
    await this.#annex.removeSide(name);
    return undefined;
  }
}
