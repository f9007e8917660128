import { type Call, variable } from "./call.ts";
import type { Kit } from "./kit.ts";
import { isDestructive, isLogin } from "./manners.ts";
import { collectionOf, isItem, outlineOf, paramsOf, type Route } from "./route.ts";
import type { WorkingRoutes } from "./working-routes.ts";

const maxWitnesses = 3;

/** The routes that write and read one kind of record. */
export interface Resource {
  create?: Route;
  lists: Route[];
  reads: Route[];
  updates: Route[];
  remove?: Route;
}

const knownResources = new WeakMap<WorkingRoutes, Map<string, Resource>>();

export function resourceOf(kit: Kit, route: Route): Resource {
  const { working } = kit.prober;
  const collection = collectionOf(route.path);
  const known = knownResources.get(working) ?? new Map<string, Resource>();
  const resource = known.get(collection) ?? resourceAt(kit, collection);
  knownResources.set(working, known.set(collection, resource));
  return resource;
}

function resourceAt({ prober: { working }, records }: Kit, collection: string): Resource {
  const own = working.inCollection(collection);
  const create = own.find((other) => other.method === "POST" && !isItem(other));
  const isFedByCreate = (other: Route) =>
    records.supplies.ofParam(other, paramsOf(other.path).at(-1) ?? "")?.route === create;
  const items = working.items.filter((other) => own.includes(other) || (create && isFedByCreate(other)));
  const listsAt = (outline: string) =>
    working.all.filter(({ method, path }) => method === "GET" && outlineOf(path) === outline);
  // What is added to /cart/items shows at /cart.
  const parent = collection.replace(/\/[^/]*$/, "");
  const lists = listsAt(collection).length > 0 || !parent ? listsAt(collection) : listsAt(parent);
  return {
    create,
    lists: lists.slice(0, 1),
    reads: items.filter(({ method }) => method === "GET").slice(0, 1),
    updates: [...new Set([...items, ...own])].filter(
      (other) => /PUT|PATCH/.test(other.method) && !isDestructive(other),
    ),
    remove: items.find((other) => other.method === "DELETE" && !isDestructive(other)),
  };
}

/** The reads of the route's own records, and other routes that run the change or were edited. */
export function witnessesOf(kit: Kit, route: Route): Route[] {
  const { prober } = kit;
  if (isLogin(route)) return [];
  const { lists, reads } = resourceOf(kit, route);
  const under = `${route.path.replace(/\/$/, "")}/{`;
  const others: Route[] = [];
  for (const other of prober.working.all) {
    if (others.length === maxWitnesses) break;
    const mayWitness = other.method === "GET" || (other.method === "POST" && other.path.startsWith(under));
    if (mayWitness && prober.isTouched(other) && !isDestructive(other)) others.push(other);
  }
  return [...new Set([...lists, ...reads, ...others])];
}

/** `create` with what `routes` need of its reply saved, and a way to point their calls at the new record. */
export function saving({ records }: Kit, create: Call, routes: Route[]): { call: Call; aim(call: Call): Call } {
  const variables = new Map<string, string>();
  const aims = new Map<Route, Call["params"]>();
  for (const route of routes) {
    for (const name of paramsOf(route.path)) {
      const supply = records.supplies.ofParam(route, name);
      if (supply?.route !== create.route) continue;
      const saved = variables.get(supply.source) ?? records.newVariable(supply);
      variables.set(supply.source, saved);
      aims.set(route, { [name]: variable(saved) });
    }
  }
  const save = Object.fromEntries([...variables].map(([source, name]) => [name, source]));
  return {
    call: variables.size > 0 ? { ...create, save } : create,
    aim: (call) => ({ ...call, params: { ...call.params, ...aims.get(call.route) } }),
  };
}

/** Valid calls for all of `routes`, made before an episode begins, since making one may take episodes of its own. */
export async function validCalls({ records }: Kit, routes: Route[]): Promise<Call[]> {
  const calls: Call[] = [];
  for (const route of routes) calls.push(await records.validCall(route, { isOwn: false }));
  return calls;
}
