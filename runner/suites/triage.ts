import { lackBehind } from "./obstacles.ts";
import { type Failed, hasFailed, type Pass } from "./pass.ts";

export interface Results {
  head: Pass;
  base: Pass;
  /** Base's tests on head's code. It is head's own pass where the change leaves the tests alone. */
  old: Pass;
}

export interface Triage {
  /** Base's own tests, which fail on head alone. */
  broken: Failed[];
  /** Tests that the change adds or rewrites. */
  fresh: Failed[];
  /** They fail on both sides. */
  shared: Failed[];
  /** They need something that the sandbox lacks. */
  stranded: Failed[];
  /** Base's tests that head's code fails, and that the change edited or removed. */
  overruled: Failed[];
}

/** `isNew` tells from the sources that base has no such test. */
export function triage({ head, base, old }: Results, isNew: (failure: Failed) => boolean): Triage {
  const sorted: Triage = { broken: [], fresh: [], shared: [], stranded: [], overruled: [] };
  const heapOf = (failure: Failed): keyof Triage => {
    if (lackBehind(failure)) return "stranded";
    if (hasFailed(base, failure)) return "shared";
    if (!hasFailed(head, failure)) return "overruled";
    return hasFailed(old, failure) && !isNew(failure) ? "broken" : "fresh";
  };
  for (const failure of [...head.failed, ...old.failed.filter((failure) => !hasFailed(head, failure))]) {
    sorted[heapOf(failure)].push(failure);
  }
  return sorted;
}

/**
 * Runners seldom list what passed, and a failure may end a run early. Where head has every failure of base, both ended
 * at the same point, so base ran each test that head did.
 */
export const baseRanThemAll = ({ head, base }: Pick<Results, "head" | "base">): boolean =>
  base.failed.every((failure) => hasFailed(head, failure));
