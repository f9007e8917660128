import type { Call } from "../gateway/protocol.ts";

const keptEntries = 200;

export interface TallyEntry {
  /** The first call of this host and outcome. */
  first: Call;
  count: number;
}

/** A side's outbound calls over the whole run, by host and outcome. */
export class CallTally {
  readonly #entries = new Map<string, TallyEntry>();

  add(calls: Call[]): void {
    for (const call of calls) {
      const key = `${call.outcome} ${call.host}`;
      const entry = this.#entries.get(key);
      if (entry) entry.count += 1;
      else if (this.#entries.size < keptEntries) this.#entries.set(key, { first: call, count: 1 });
    }
  }

  get entries(): TallyEntry[] {
    return [...this.#entries.values()];
  }
}
