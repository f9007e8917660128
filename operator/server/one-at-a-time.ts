import type { MiddlewareHandler } from "hono";
import type { WithCaller } from "./caller.ts";

/** Serves one run's calls in turn, so that parallel ones cannot each slip under the same limit. */
export function oneAtATime(): MiddlewareHandler<WithCaller> {
  const lastInLine = new Map<string, Promise<void>>();
  return async (c, next) => {
    const { uid, assertOpen } = c.var.caller;
    const turn = lastInLine.get(uid)?.then(assertOpen, assertOpen).then(next) ?? next();
    lastInLine.set(uid, turn);
    try {
      await turn;
    } finally {
      if (lastInLine.get(uid) === turn) lastInLine.delete(uid);
    }
  };
}
