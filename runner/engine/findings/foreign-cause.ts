import type { Failure } from "../../checks/failure.ts";

const frame = /^\s+at .+$|^\s+File ".+", line \d+.*$/gm;
const leastFrames = 3;

/**
 * The cause of a failure whose stack never enters the project, as when a body parser throws on every route. A review has
 * no changed line to join such failures by, so it joins those with the same type of error and the very same frames.
 */
export function foreignCauseOf({ error = "", stack = "" }: Pick<Failure, "error" | "stack">): string[] {
  const type = /\b[A-Z]\w*(Error|Exception)\b/.exec(error)?.[0];
  const frames = stack.match(frame) ?? [];
  return type && frames.length >= leastFrames ? [[type, ...frames].join("\n")] : [];
}
