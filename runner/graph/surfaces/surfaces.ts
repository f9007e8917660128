import { kindOf } from "../../reach/change/file-kind.ts";
import type { Unit } from "../facts.ts";
import type { Units } from "../link/units.ts";
import { dialectOf } from "../read/dialects.ts";
import type { Evaluator } from "../resolve/evaluator.ts";
import type { Modules } from "../resolve/modules.ts";
import { isRoutedByFramework, javascriptSurfaces } from "./javascript/javascript.ts";
import { languageSurfaces } from "./languages.ts";
import { Mounts, mountTopic } from "./mounts.ts";
import { Probe } from "./probe.ts";
import { branchRoutes, declaredRoutes } from "./routers.ts";
import type { Gathered, Surface } from "./surface.ts";

const isLive = ({ path }: Pick<Unit, "path">) => kindOf(path) !== "inert";

/** Gives the routes, pages and commands of a file. A test has none. */
export function surfaceFinder(units: Units, evaluator: Evaluator, modules: Modules): (unit: Unit) => Surface[] {
  const gathered: Gathered = (topic, work) =>
    units.share(`surfaces of ${topic}`, () => evaluator.apart(() => work(units.about(topic).filter(isLive))));
  const scriptsUnder = (folder: string) =>
    units.paths
      .filter((path) => path.startsWith(folder) && isLive({ path }) && dialectOf(path)?.language === "javascript")
      .map((path) => units.get(path) as Unit);
  const mounts = () => gathered(mountTopic, (mounting) => new Mounts(mounting, scriptsUnder, evaluator));
  const ofOthers = languageSurfaces(gathered, new Probe(evaluator, modules));
  const ofJavascript = javascriptSurfaces(gathered, evaluator, modules.node);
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
