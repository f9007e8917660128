import { groupBy } from "../../../lib/lists.ts";
import { collectionOf, isItem, type Route } from "./route.ts";
import { nounOf } from "./words.ts";

/** The routes that have accepted a request, indexed so that no request costs a search through all of them. */
export interface WorkingRoutes {
  all: Route[];
  items: Route[];
  inCollection(collection: string): Route[];
  /** Those whose replies may name a record, creating before listing. */
  suppliers: Route[];
  suppliersNamed(nouns: string[]): Route[];
  /** Of `routes`, the suppliers, in their order. */
  suppliersAmong(routes: Route[]): Route[];
}

export function indexWorking(all: Route[]): WorkingRoutes {
  const suppliers = ["POST", "GET"].flatMap((method) => all.filter((one) => one.method === method && !isItem(one)));
  const ranks = new Map(suppliers.map((route, rank) => [route, rank]));
  const byCollection = groupBy(all, ({ path }) => collectionOf(path));
  const byNoun = groupBy(suppliers, nounOf);
  const suppliersAmong = (routes: Route[]) =>
    [...new Set(routes)].filter((one) => ranks.has(one)).sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
  return {
    all,
    items: all.filter(isItem),
    inCollection: (collection) => byCollection.get(collection) ?? [],
    suppliers,
    suppliersNamed: (nouns) => suppliersAmong(nouns.flatMap((noun) => byNoun.get(noun) ?? [])),
    suppliersAmong,
  };
}
