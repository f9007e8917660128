import type { Unit } from "../../facts.ts";
import type { Evaluator } from "../../resolve/evaluator.ts";
import type { NodeModules } from "../../resolve/node-modules.ts";
import type { Surface } from "../surface.ts";
import { clientRoutes } from "./client-routes.ts";
import { commandFinder } from "./commands.ts";
import { controllerFinder } from "./controllers.ts";
import { conventions, routeModule } from "./file-routes.ts";
import { listedModules } from "./route-config.ts";
import { RoutedFile } from "./routed-file.ts";

/** The routes, pages and commands that only JavaScript's frameworks declare. */
export function javascriptSurfaces(
  units: Unit[],
  evaluator: Evaluator,
  modules: NodeModules,
): (unit: Unit) => Surface[] {
  const listings = listedModules(units, modules);
  const controllersIn = controllerFinder(units, evaluator, modules);
  const commandsIn = commandFinder(evaluator, modules);

  function fileRoutes(unit: Unit): Surface[] {
    const file = new RoutedFile(unit, evaluator, modules);
    const listed = listings.get(unit).flatMap(({ address, parents }) => routeModule(file, address, parents));
    if (listed.length > 0) return listed;
    const { root, dependencies } = modules.packageAround(unit.path);
    return Object.entries(conventions).flatMap(([name, routesOf]) =>
      dependencies.has(name) ? routesOf(file, root, unit.path.slice(root.length)) : [],
    );
  }

  return (unit) =>
    unit.language === "javascript"
      ? [...fileRoutes(unit), ...clientRoutes(unit, evaluator), ...controllersIn(unit), ...commandsIn(unit)]
      : [];
}
