import { kindOf } from "../../reach/change/file-kind.ts";
import type { Unit } from "../facts.ts";
import type { Evaluator } from "../resolve/evaluator.ts";
import type { Modules } from "../resolve/modules.ts";
import { isRoutedByFramework, javascriptSurfaces } from "./javascript/javascript.ts";
import { languageSurfaces } from "./languages.ts";
import { Mounts } from "./mounts.ts";
import { Probe } from "./probe.ts";
import { branchRoutes, declaredRoutes } from "./routers.ts";
import type { Surface } from "./surface.ts";

/** Gives the routes, pages and commands of a file. A test has none. */
export function surfaceFinder(units: Unit[], evaluator: Evaluator, modules: Modules): (unit: Unit) => Surface[] {
  const isLive = ({ path }: Unit) => kindOf(path) !== "inert";
  const mounts = new Mounts(
    units.filter((unit) => isLive(unit) && unit.language === "javascript"),
    evaluator,
  );
  const ofOthers = languageSurfaces(units.filter(isLive), new Probe(evaluator, modules));
  const ofJavascript = javascriptSurfaces(units.filter(isLive), evaluator, modules.node);
  return (unit) => {
    if (!isLive(unit)) return [];
    const declared =
      unit.language === "javascript"
        ? [...declaredRoutes(unit, evaluator, mounts), ...ofJavascript(unit)]
        : ofOthers(unit);
    const isRouted =
      declared.some(({ kind, name }) => kind !== "command" && name !== "ANY /") ||
      isRoutedByFramework(unit, modules.node);
    const all = [...declared, ...(isRouted ? [] : branchRoutes(unit))];
    return [...new Map(all.map((one) => [`${one.name} ${one.start}`, one])).values()];
  };
}
