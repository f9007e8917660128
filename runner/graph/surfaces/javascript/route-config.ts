import { posix } from "node:path";
import { type Call, literalOf, type Unit, verbOf } from "../../facts.ts";
import { Multimap } from "../../multimap.ts";
import type { NodeModules } from "../../resolve/node-modules.ts";
import { encloses, joinPaths } from "../surface.ts";

export interface Listing {
  /** A layout has none. */
  address?: string;
  /** The paths of the modules that it is shown in. */
  parents: string[];
}

export const listingTopic = "listed routes";

export const listingTopicsOf = ({ imports }: Unit): string[] =>
  imports.some(({ module }) => module === "@react-router/dev/routes") ? [listingTopic] : [];

/** The modules that React Router's `routes.ts` lists with `route`, `index`, `layout` and `prefix`, by path. */
export function listedModules(units: Unit[], modules: NodeModules): Multimap<string, Listing> {
  const listings = new Multimap<string, Listing>();
  for (const unit of units) {
    const beside = (name = "") => posix.join(posix.dirname(unit.path), name);
    const entries = unit.calls.filter((call) => /^(route|index|layout|prefix)$/.test(verbOf(call)));
    const pathOf = (call: Call) => (/^(route|prefix)$/.test(verbOf(call)) && literalOf(call.arguments[0])) || "";
    const fileOf = (call: Call) => beside(literalOf(call.arguments[verbOf(call) === "route" ? 1 : 0]));
    for (const entry of entries.filter((call) => verbOf(call) !== "prefix")) {
      const outer = entries.filter((other) => encloses(other, entry)).sort((a, b) => a.start - b.start);
      const listed = modules.pathOf(fileOf(entry));
      const parents = [beside("root"), ...outer.filter((call) => verbOf(call) !== "prefix").map(fileOf)];
      const address = verbOf(entry) === "layout" ? undefined : joinPaths(...[...outer, entry].map(pathOf));
      if (listed) listings.add(listed, { address, parents });
    }
  }
  return listings;
}
