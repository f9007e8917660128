import pLimit from "p-limit";
import { ifMissing } from "../../lib/files.ts";
import type { AttemptId } from "../run/attempt-id.ts";
import { StoreUnavailable } from "../store/errors.ts";
import type { Store } from "../store/store.ts";
import { tokensOf, type Usage } from "./usage.ts";

interface Hold extends AttemptId {
  settled: Promise<void>;
}

/**
 * Counts each attempt's tokens in the store. A call is charged in full before it is made and corrected afterwards,
 * so neither parallel calls nor a restart get anything for free.
 */
export class TokenLedger {
  readonly #store: Store;
  readonly #inTurn = pLimit(1);
  readonly #holds = new Set<Hold>();

  constructor(store: Store) {
    this.#store = store;
  }

  /** Resolves to nothing, and makes no call, once the attempt has used `budget`. */
  async spend<T extends { usage: Usage }>(
    { uid, attempt }: AttemptId,
    { budget, atMost }: { budget: number; atMost: Usage },
    call: () => Promise<T>,
  ): Promise<T | undefined> {
    const file = this.#store.attempt({ uid, attempt }).modelTokens;
    let settle = () => {};
    const hold = { uid, attempt, settled: new Promise<void>((resolve) => (settle = resolve)) };
    while (!this.#holds.has(hold)) {
      const ahead = await this.#inTurn(async () => {
        const used = (await file.read()) ?? 0;
        if (used >= budget) return [...this.#holds].filter((other) => other.uid === uid && other.attempt === attempt);
        await file.write(used + tokensOf(atMost));
        this.#holds.add(hold);
        return undefined;
      });
      if (ahead?.length === 0) return undefined;
      // Calls under way will most likely give some of their charge back.
      if (ahead) await Promise.race(ahead.map(({ settled }) => settled));
    }

    let usage = atMost;
    try {
      const result = await call();
      usage = result.usage;
      return result;
    } finally {
      await this.#inTurn(async () => {
        this.#holds.delete(hold);
        settle();
        const used = (await file.read()) ?? 0;
        // The attempt may have been removed meanwhile.
        await file.write(used + tokensOf(usage) - tokensOf(atMost)).catch(ifMissing(undefined));
      }).catch((error) => {
        // The answer is paid for, so it is given, and the call stays charged in full.
        if (!(error instanceof StoreUnavailable)) throw error;
      });
    }
  }
}
