import type { MiddlewareHandler } from "hono";
import { Turns } from "../store/turns.ts";
import type { WithCaller } from "./caller.ts";

/** Serves one run's calls in turn, so that parallel ones cannot each slip under the same limit. */
export function oneAtATime(): MiddlewareHandler<WithCaller> {
  const turns = new Turns();
  return (c, next) => {
    const { uid, assertOpen } = c.var.caller;
    return turns.take(uid, () => assertOpen().then(next));
  };
}
