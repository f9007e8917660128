import type { Language, Unit } from "../facts.ts";
import { commandFinder as goCommands } from "./go/commands.ts";
import { Routers as GoRouters } from "./go/routers.ts";
import { javaSurfaces } from "./java/java.ts";
import type { Probe } from "./probe.ts";
import { commandFinder as pythonCommands } from "./python/commands.ts";
import { Django } from "./python/django.ts";
import { Routers as PythonRouters } from "./python/routers.ts";
import { rubySurfaces } from "./ruby/ruby.ts";
import type { Surface } from "./surface.ts";

type Finder = (unit: Unit) => Surface[];

/** The routes and commands of Python, Go, Java and Ruby. */
export function languageSurfaces(units: Unit[], probe: Probe): Finder {
  const [python = [], go = [], java = [], ruby = []] = ["python", "go", "java", "ruby"].map((name) =>
    units.filter(({ language }) => language === name),
  );
  const routes =
    (table: { routesIn: Finder }): Finder =>
    (unit) =>
      table.routesIn(unit);
  const finders: Partial<Record<Language, Finder[]>> = {
    python: [
      routes(new PythonRouters(python, probe)),
      routes(new Django(python, probe)),
      pythonCommands(python, probe),
    ],
    go: [routes(new GoRouters(go, probe)), goCommands(go, probe)],
    java: [javaSurfaces(java, probe)],
    ruby: [rubySurfaces(ruby, probe)],
  };
  return (unit) => finders[unit.language]?.flatMap((find) => find(unit)) ?? [];
}
