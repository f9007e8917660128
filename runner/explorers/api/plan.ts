import type { Kit } from "./kit.ts";
import { byHeat, isCold } from "./order.ts";
import { sendBursts } from "./probes/bursts.ts";
import { makeContact, sendExamples } from "./probes/first-contact.ts";
import { liveThrough } from "./probes/lifecycle.ts";
import { sendVariation } from "./probes/odd-requests.ts";
import { tryOptions } from "./probes/options.ts";
import { sendRealRequests } from "./probes/real-requests.ts";
import { deleteReferenced, tryActions } from "./probes/relations.ts";
import { tryAsStranger } from "./probes/strangers.ts";
import { tryUploads } from "./probes/uploads.ts";
import type { Variation } from "./probes/variation.ts";
import { variationsOf } from "./probes/variations.ts";
import { resourceOf } from "./resource.ts";
import { collectionOf, isRemoved, paramsOf, type Route } from "./route.ts";

/** How many variations a route gets in one turn. A cold one gets one turn. */
const turnLength = 12;
/** Bursts leave many records behind, so they wait, but not until time has run out. */
const roundsBeforeBursts = 2;

type Plans = Map<Route, Variation[]>;

/** Takes routes that have been met through all probes, in order of value. */
export async function probe(kit: Kit, batch: Route[]): Promise<void> {
  const { prober } = kit;
  await finishContact(kit, batch);
  const isThere = (route: Route) => prober.of(route).accepted || route.code.head !== undefined || route.isSpecified;
  const present = byHeat(prober, batch.filter(isThere));
  const wasteful = present.filter((route) => usesUpRecords(kit, route));
  const routes = present.filter((route) => !wasteful.includes(route));
  const working = routes.filter((route) => prober.of(route).accepted);
  const collections = new Map(working.map((route) => [collectionOf(route.path), route]));
  const resources = [...collections.values()].map((route) => resourceOf(kit, route));

  for (const route of routes) await sendRealRequests(kit, route);
  for (const route of present) await tryAsStranger(kit, route);
  for (const route of working) await tryUploads(kit, route);
  for (const resource of resources) await liveThrough(kit, resource);
  for (const resource of resources) await tryActions(kit, resource, working);
  for (const route of working) await tryOptions(kit, route);
  for (const resource of resources) await deleteReferenced(kit, resource, working);

  const plans = await planVariations(kit, routes);
  for (let round = 0; round < roundsBeforeBursts; round += 1) await takeTurns(kit, plans);
  for (const route of working) if (!isCold(prober, route, routes)) await sendBursts(kit, route);
  while ([...plans.values()].some(({ length }) => length > 0)) await takeTurns(kit, plans);
  await takeTurns(kit, await planVariations(kit, wasteful));
}

export async function probeDestructive(kit: Kit, route: Route): Promise<void> {
  await tryAsStranger(kit, route);
  await makeContact(kit, route);
  if (kit.prober.of(route).accepted) kit.prober.restart();
}

async function finishContact(kit: Kit, batch: Route[]): Promise<void> {
  for (const route of batch.filter((one) => !isRemoved(one))) {
    // It may have needed a record of a route that came after it.
    if (!kit.prober.of(route).accepted && route.method !== "GET") await makeContact(kit, route);
    await sendExamples(kit, route);
  }
}

/** It deletes records that no route can make again. */
function usesUpRecords({ records }: Kit, route: Route): boolean {
  const supply = records.supplies.ofParam(route, paramsOf(route.path).at(-1) ?? "");
  return route.method === "DELETE" && supply?.route.method === "GET";
}

async function planVariations({ prober, records }: Kit, routes: Route[]): Promise<Plans> {
  const plans: Plans = new Map();
  for (const route of routes) {
    const valid = await records.validCall(route, { isOwn: false, withNew: true });
    plans.set(route, variationsOf(valid, prober.ground.random));
  }
  return plans;
}

/** Routes take turns, so that each has had its likeliest variations when time runs out. */
async function takeTurns(kit: Kit, plans: Plans): Promise<void> {
  const { prober } = kit;
  const routes = byHeat(prober, [...plans.keys()]);
  for (const route of routes) {
    const plan = plans.get(route) ?? [];
    for (const variation of plan.splice(0, turnLength)) {
      if (prober.isOpen(route)) await sendVariation(kit, route, variation);
    }
    if (!prober.isOpen(route) || isCold(prober, route, routes)) plans.set(route, []);
  }
}
