import type { Memory } from "../../../crds/memory.ts";
import type { Remote } from "../../github/api.ts";
import { ifNotFound } from "../../github/errors.ts";
import { withFeedback } from "./ledger.ts";
import { newsSince } from "./news.ts";
import { Reader } from "./reader.ts";

/** How far back a first reading goes, and a reading after a long pause. */
const backfillPulls = 100;

export interface Learning {
  /** The pull request that was read. The last change has none. */
  pull?: number;
  /** Pure and quick, for `MemoryStore.update`. */
  change(memory: Memory): Memory;
}

/**
 * Reads what maintainers have said since `memory`'s cursors, and only reads. Apply each change as it comes: a reading
 * that breaks off then goes on from there the next time.
 */
export async function* learnFromGitHub(
  remote: Remote,
  memory: Memory,
  { maxPulls = backfillPulls, now = Date.now() } = {},
): AsyncGenerator<Learning> {
  const news = await newsSince(remote, memory.cursors, maxPulls, now);
  const reader = new Reader(remote, memory.feedback ?? []);
  for (const { number, cursors } of news.pulls) {
    const lessons = await reader.lessonsOn(number).catch(ifNotFound);
    if (lessons) yield { pull: number, change: (old) => withCursors(withFeedback(old, number, lessons), cursors) };
  }
  yield { change: (old) => withCursors(old, news.cursors) };
}

const withCursors = (memory: Memory, cursors: Memory["cursors"]): Memory => ({
  ...memory,
  cursors: { ...memory.cursors, ...cursors },
});
