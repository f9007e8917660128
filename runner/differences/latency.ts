import { formatDuration } from "../../lib/duration.ts";
import { type Detail, mapSides, type Samples } from "./pass.ts";

const minRatio = 3;
const minDelayMs = 500;

/**
 * Load only ever adds time, so head's fastest pass must be far slower than base's slowest. One slow pass of base,
 * such as a cold start, is forgiven.
 */
export function compareDurations(durations: Samples<number>, subject: string): Detail[] {
  const sorted = mapSides(durations, (all) => all.toSorted((a, b) => a - b));
  const base = sorted.base.at(-2) ?? sorted.base[0] ?? 0;
  const head = sorted.head[0] ?? 0;
  if (head < base * minRatio || head < base + minDelayMs) return [];
  const title = `takes ${formatDuration(head)}, not ${formatDuration(base)}`;
  return [{ key: subject, title, ...mapSides(durations, (all) => all.map(formatDuration).join(", ")) }];
}
