import type { Language, Unit } from "../facts.ts";
import { commandFinder as goCommands } from "./go/commands.ts";
import { Routers as GoRouters } from "./go/routers.ts";
import { javaSurfaces } from "./java/java.ts";
import type { Probe } from "./probe.ts";
import { commandFinder as pythonCommands } from "./python/commands.ts";
import { Django } from "./python/django.ts";
import { Routers as PythonRouters } from "./python/routers.ts";
import { rubySurfaces } from "./ruby/ruby.ts";
import type { Gathered, Surface } from "./surface.ts";

type Finder = (unit: Unit) => Surface[];

const routes =
  (table: { routesIn: Finder }): Finder =>
  (unit) =>
    table.routesIn(unit);

const finders: Partial<Record<Language, (units: Unit[], probe: Probe) => Finder[]>> = {
  python: (units, probe) => [
    routes(new PythonRouters(units, probe)),
    routes(new Django(units, probe)),
    pythonCommands(units, probe),
  ],
  go: (units, probe) => [routes(new GoRouters(units, probe)), goCommands(units, probe)],
  java: (units, probe) => [javaSurfaces(units, probe)],
  ruby: (units, probe) => [
    rubySurfaces(
      units.filter(({ language }) => language === "ruby"),
      probe,
    ),
  ],
};

/** The routes and commands of Python, Go, Java and Ruby. */
export function languageSurfaces(gathered: Gathered, probe: Probe): Finder {
  return (unit) =>
    gathered(unit.language, (units) => finders[unit.language]?.(units, probe) ?? []).flatMap((find) => find(unit));
}
