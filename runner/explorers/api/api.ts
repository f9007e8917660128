import type { Explorer } from "../explorer.ts";
import type { Kit } from "./kit.ts";
import { Doorman } from "./login.ts";
import { isDestructive, isLeftAlone } from "./manners.ts";
import { byHeat, inContactOrder } from "./order.ts";
import { probe } from "./plan.ts";
import { Prober } from "./prober.ts";
import { makeContact, sendExamples } from "./probes/first-contact.ts";
import { followReply, readServedDescription } from "./probes/scouting.ts";
import { tryAsStranger } from "./probes/strangers.ts";
import { Records } from "./records.ts";
import { collectionOf, labelOf, type Route } from "./route.ts";
import type { Catalogue } from "./routes/catalogue.ts";
import { discoverRoutes } from "./routes/discover.ts";
import { trafficRoutes } from "./routes/examples.ts";
import { isRemoved } from "./suspicions/intent.ts";

/** How many routes are taken through all probes together, before the next nearest to the change get their turn. */
const batchSize = 25;

/** Sends an app's routes valid requests, then odd ones, then bursts. */
export const probeApi: Explorer = async (tour, ground) => {
  const servers = ground.services.head.filter(({ listens }) => listens);
  if (servers.length === 0) return;
  const texts = { head: await ground.sources.head.texts(), base: await ground.sources.base.texts() };
  const catalogue = discoverRoutes(texts, servers);
  for (const route of trafficRoutes(tour.traffic)) catalogue.mention(route);
  const prober = new Prober(tour, ground);
  await readServedDescription(prober, catalogue, texts.head);
  const { routes } = catalogue;
  const kit = {
    prober,
    routes,
    prefixes: new Set<string>(),
    records: new Records(prober, routes),
    doorman: new Doorman(prober, routes),
  };

  const met = new Set<Route>();
  const waiting = () =>
    byHeat(
      prober,
      routes.filter((route) => !met.has(route) && !isLeftAlone(route) && !isRemoved(route)),
    );
  const nextBatch = () =>
    waiting()
      .filter((route) => !isDestructive(route))
      .slice(0, batchSize);
  while (nextBatch().length > 0 && tour.hasTimeLeft()) {
    const batch = await meet(kit, catalogue, nextBatch(), met);
    await probe(kit, batch);
  }
  for (const route of waiting()) {
    if (!tour.hasTimeLeft()) break;
    met.add(route);
    await tryAsStranger(kit, route);
    await makeContact(kit, route);
    if (prober.of(route).accepted) prober.restart();
  }
  const left = waiting().map(labelOf);
  if (left.length > 0)
    tour.missed(
      "budget",
      `${left.length} of the API's routes`,
      `There was no time for ${left.slice(0, 10).join(", ")}.`,
    );
};

/** Makes contact with `chosen`, the routes that supply their records, and those that their replies lead to. */
async function meet(kit: Kit, catalogue: Catalogue, chosen: Route[], met: Set<Route>): Promise<Route[]> {
  const { prober, routes } = kit;
  const known = new Set(routes);
  const isNeeded = (route: Route) =>
    !known.has(route) ||
    chosen.some(({ path }) => collectionOf(path).startsWith(collectionOf(route.path) || "\n")) ||
    chosen.includes(route);
  const batch: Route[] = [];
  for (;;) {
    const [route] = inContactOrder(
      routes.filter(
        (one) => !met.has(one) && isNeeded(one) && !isLeftAlone(one) && !isDestructive(one) && !isRemoved(one),
      ),
    );
    if (!route || !prober.tour.hasTimeLeft()) break;
    met.add(route);
    batch.push(route);
    await makeContact(kit, route);
    followReply(kit, catalogue, route);
  }
  // A route may have needed a record of one that came after it.
  for (const route of batch) {
    if (!prober.of(route).accepted && route.method !== "GET") await makeContact(kit, route);
    await sendExamples(kit, route);
  }
  return batch;
}
