import { kindOf } from "../../reach/change/file-kind.ts";
import type { Unit } from "../facts.ts";
import type { Evaluator } from "../resolve/evaluator.ts";
import type { Modules } from "../resolve/modules.ts";
import { javascriptSurfaces } from "./javascript/javascript.ts";
import { Mounts } from "./mounts.ts";
import { branchRoutes, declaredRoutes } from "./routers.ts";
import type { Surface } from "./surface.ts";

/** Gives the routes, pages and commands of a file. A test has none. */
export function surfaceFinder(units: Unit[], evaluator: Evaluator, modules: Modules): (unit: Unit) => Surface[] {
  const isLive = ({ path }: Unit) => kindOf(path) !== "inert";
  const mounts = new Mounts(units.filter(isLive), evaluator);
  const ofJavascript = javascriptSurfaces(units.filter(isLive), evaluator, modules.node);
  return (unit) => {
    if (!isLive(unit)) return [];
    const declared = [...declaredRoutes(unit, evaluator, mounts), ...ofJavascript(unit)];
    const all = [...declared, ...(declared.some(({ kind }) => kind !== "command") ? [] : branchRoutes(unit))];
    return [...new Map(all.map((one) => [`${one.name} ${one.start}`, one])).values()];
  };
}
