import { type Unit, verbOf } from "../../facts.ts";
import type { Evaluator } from "../../resolve/evaluator.ts";
import type { NodeModules } from "../../resolve/node-modules.ts";
import type { Gathered, Surface } from "../surface.ts";
import { clientRoutes } from "./client-routes.ts";
import { commandFinder } from "./commands.ts";
import { controllerFinder } from "./controllers.ts";
import { conventions, routeModule } from "./file-routes.ts";
import { listedModules, listingTopic } from "./route-config.ts";
import { RoutedFile } from "./routed-file.ts";
import { staticPages } from "./static-pages.ts";

const routing = ["express", "fastify", "hono", "@koa/router", "@nestjs/core", ...Object.keys(conventions)];

/** Where a framework does the routing, code that compares an address is middleware, unless it has its own server. */
export function isRoutedByFramework({ language, path, calls }: Unit, modules: NodeModules): boolean {
  const { dependencies } = modules.packageAround(path);
  return (
    language === "javascript" &&
    routing.some((name) => dependencies.has(name)) &&
    !calls.some((call) => /^(createServer|serve)$/.test(verbOf(call)))
  );
}

/** The routes, pages and commands that only JavaScript's frameworks declare. */
export function javascriptSurfaces(
  gathered: Gathered,
  evaluator: Evaluator,
  modules: NodeModules,
): (unit: Unit) => Surface[] {
  const controllersIn = controllerFinder(gathered, evaluator, modules);
  const commandsIn = commandFinder(evaluator, modules);

  function fileRoutes(unit: Unit): Surface[] {
    const file = new RoutedFile(unit, evaluator, modules);
    const listed = gathered(listingTopic, (units) => listedModules(units, modules)).get(unit.path);
    if (listed.length > 0)
      return listed.flatMap(({ address, parents }) => (address ? routeModule(file, address, parents) : []));
    const { root, dependencies } = modules.packageAround(unit.path);
    return Object.entries(conventions).flatMap(([name, routesOf]) =>
      dependencies.has(name) ? routesOf(file, root, unit.path.slice(root.length)) : [],
    );
  }

  return (unit) =>
    unit.language === "javascript"
      ? [
          ...staticPages(unit),
          ...fileRoutes(unit),
          ...clientRoutes(unit, evaluator),
          ...controllersIn(unit),
          ...commandsIn(unit),
        ]
      : [];
}
