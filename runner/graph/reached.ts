import { isSurface, type Node } from "./graph.ts";
import { spread } from "./impact.ts";
import { RouteTable } from "./surfaces/route-table.ts";
import type { Survey } from "./survey.ts";

/** What a step asked of a side: an address that was served, or a command line. */
export type Demand = { method: string; path: string; service?: string } | { command: string };

/** The names of the routes, pages and commands that lead to a file's change. */
export interface Ways {
  taken: string[];
  untaken: string[];
}

/** Tells for a changed file which of the ways to it the demands took. */
export function waysFinder({ graph, origins }: Survey, demands: Demand[]): (path: string) => Ways {
  const surfaces = [...graph.files.values()].flatMap((nodes) => nodes.filter(isSurface));
  const table = new RouteTable(surfaces);
  const commands = surfaces.filter(({ kind }) => kind === "command");
  const taken = new Set(
    demands.flatMap((demand): Node[] =>
      "command" in demand
        ? commands.filter(({ name }) => isRunBy(name, demand.command))
        : table.find(
            demand.method,
            demand.path,
            ({ service }) => !demand.service || !service || service === demand.service,
          ),
    ),
  );
  const namesOf = (nodes: Node[]) => [...new Set(nodes.map(({ name }) => name))];
  return (path) => {
    const leading = [...spread(origins.flatMap(({ node }) => (node.file === path ? node : []))).keys()].filter(
      isSurface,
    );
    const names = namesOf(leading.filter((node) => taken.has(node)));
    return { taken: names, untaken: namesOf(leading).filter((name) => !names.includes(name)) };
  };
}

/** Options may stand between a program and its subcommand. */
function isRunBy(name: string, line: string): boolean {
  const words = line.split(/\s+/).map((word) => word.replace(/^\.\//, ""));
  return name.split(" ").every((word) => words.includes(word));
}
