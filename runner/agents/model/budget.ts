import type { AgentsAccount } from "../../../crds/report.ts";

/** An error that ends an agent's work, but not the run. Its message is a sentence for the report. */
export class Setback extends Error {}

export interface Allowance {
  tokens: number;
  steps: number;
  ms: number;
}

/** What the agents may spend. It is shared by all that work at the same time. */
export class Budget {
  readonly usage: AgentsAccount["usage"];
  readonly allowance: Allowance;
  /** Aborts when the time is up, or the run is. */
  readonly signal: AbortSignal;
  readonly #run: AbortSignal;

  constructor(allowance: Allowance, run: AbortSignal, usage = { calls: 0, inputTokens: 0, outputTokens: 0, steps: 0 }) {
    this.allowance = allowance;
    this.usage = usage;
    this.#run = run;
    const clock = new AbortController();
    const timeIsUp = () => clock.abort(new Setback("The time for agents ran out; timeouts.agents gives more."));
    if (allowance.ms > 0) setTimeout(timeIsUp, Math.min(allowance.ms, 2 ** 31 - 1)).unref();
    else timeIsUp();
    this.signal = AbortSignal.any([run, clock.signal]);
  }

  /** The first share of the tokens and the time, so that something is left for later work. Take it at the start. */
  first(share: number): Budget {
    const { tokens, steps, ms } = this.allowance;
    return new Budget({ tokens: tokens * share, steps, ms: ms * share }, this.#run, this.usage);
  }

  /** Charges the most that a call can cost until it is settled, so that calls made together cannot overspend. */
  reserve(input: number, output: number): (cost: { input: number; output: number }) => void {
    this.signal.throwIfAborted();
    const { usage } = this;
    if (usage.inputTokens + usage.outputTokens + input + output > this.allowance.tokens)
      throw new Setback("The tokens for agents ran out; agents.tokens gives more.");
    usage.calls += 1;
    usage.inputTokens += input;
    usage.outputTokens += output;
    return (cost) => {
      usage.inputTokens += cost.input - input;
      usage.outputTokens += cost.output - output;
    };
  }

  takeStep(): void {
    this.signal.throwIfAborted();
    if (this.usage.steps >= this.allowance.steps)
      throw new Setback("The steps for agents ran out; agents.steps gives more.");
    this.usage.steps += 1;
  }

  /** Gives up on `work` when the time is up. Only for work on a side that is then removed. */
  within<T>(work: Promise<T>): Promise<T> {
    const { signal } = this;
    return new Promise((resolve, reject) => {
      const giveUp = () => reject(signal.reason);
      signal.addEventListener("abort", giveUp);
      work.then(resolve, reject).finally(() => signal.removeEventListener("abort", giveUp));
      if (signal.aborted) giveUp();
    });
  }
}
