import type { Definition, Span } from "../facts.ts";
import type { Evaluator } from "../resolve/evaluator.ts";
import { definitionsIn, namedBy } from "../resolve/values.ts";
import type { Surface } from "../surfaces/surface.ts";
import type { Ref, Units } from "./units.ts";

/** A surface whose handlers are resolved. */
export interface Entrance extends Span, Pick<Surface, "kind" | "name"> {
  targets: Ref[];
  /** The nameless functions that need a node for it, as middleware does. */
  shared: Ref[];
  /** Its span ends with a call that declares a route, and so is no request. */
  isDeclared: boolean;
}

export function entranceOf(surface: Surface, units: Units, evaluator: Evaluator): Entrance {
  const { kind, name, start, end, handlers = [], servedBy } = surface;
  const targets = handlers.flatMap((one) => {
    const values = evaluator.referents(one.kind === "call" ? one.callee : one);
    return [...namedBy(values), ...definitionsIn(values, "file")];
  });
  const functions = handlers.filter((one): one is Definition => one.kind === "function");
  const refsOf = (own: Definition[]) => [...own, ...(servedBy ? [servedBy] : [])].map((one) => units.refOf(one));
  const isDeclared = kind === "route" && !servedBy;
  return { kind, name, start, end, targets: refsOf(targets), shared: refsOf(functions), isDeclared };
}
