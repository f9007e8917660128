import type { Explorer } from "../explorer.ts";
import { impactedRoutes } from "../impacted.ts";
import { Doorman } from "./doorman.ts";
import { isDestructive, isLeftAlone } from "./manners.ts";
import { byHeat, inContactOrder } from "./order.ts";
import { probe, probeDestructive } from "./plan.ts";
import { Prober } from "./prober.ts";
import { turnDials } from "./probes/dials.ts";
import { makeContact } from "./probes/first-contact.ts";
import { followReply, readServedDescription } from "./probes/scouting.ts";
import { sendStrays } from "./probes/strays.ts";
import { Records } from "./records.ts";
import { collectionOf, isRemoved, labelOf, type Route, wordsOf } from "./route.ts";
import { maxRoutes } from "./routes/catalogue.ts";
import { discoverRoutes } from "./routes/discover.ts";
import { trafficRoutes } from "./routes/examples.ts";
import { seedFrom } from "./routes/seeds.ts";
import { withdrawn } from "./suspicions/intent.ts";

/** How many routes are taken through all probes together, before the next nearest to the change get their turn. */
const batchSize = 25;

/** Sends an app's routes valid requests, then odd ones, then bursts. */
export const probeApi: Explorer = async (tour, ground) => {
  const servers = ground.services.head.filter(({ listens }) => listens);
  if (servers.length === 0) return;
  const texts = { head: await ground.sources.head.texts(), base: await ground.sources.base.texts() };
  const catalogue = discoverRoutes(texts, servers);
  for (const route of trafficRoutes(tour.traffic)) catalogue.mention(route);
  const main = servers.find(({ isMain }) => isMain);
  for (const route of impactedRoutes(ground.impact, main?.name)) {
    if (servers.some(({ name }) => name === (route.service ?? main?.name))) catalogue.mention(route);
  }
  if (main) await sendStrays(tour);
  const { routes } = catalogue;
  const prober = new Prober(tour, ground, routes);
  await readServedDescription(prober, catalogue, texts.head);
  const seeds = seedFrom(
    ground.production ?? [],
    catalogue,
    servers.map(({ name }) => name),
  );
  const [records, doorman] = [new Records(prober), new Doorman(prober, routes)];
  const kit = { prober, routes, seeds, records, doorman, prefixes: new Set<string>() };

  // The address of a route that is gone may fall to another, which was never meant to cope with it.
  const gone = new Set(routes.filter((route) => isRemoved(route) && withdrawn(ground.change, wordsOf(route.path))));
  // They take a few requests each, and would never have a turn after all the variations of the others.
  for (const route of byHeat(prober, routes.filter(isLeftAlone))) await turnDials(kit, route);
  const met = new Set<Route>();
  const waiting = (among = routes) =>
    among.filter((route) => !met.has(route) && !isLeftAlone(route) && !gone.has(route));
  const harmless = (among = routes) => waiting(among).filter((route) => !isDestructive(route));
  while (harmless().length > 0 && tour.hasTimeLeft()) {
    const [chosen, known] = [byHeat(prober, harmless()).slice(0, batchSize), new Set(routes)];
    const next = () => inContactOrder(harmless(routes.filter(wantedWith(chosen, known))))[0];
    const batch: Route[] = [];
    for (let route = next(); route && tour.hasTimeLeft(); route = next()) {
      met.add(route);
      batch.push(route);
      await makeContact(kit, route);
      followReply(kit, catalogue, route);
    }
    await probe(kit, batch);
  }
  for (const route of byHeat(prober, waiting())) {
    if (!tour.hasTimeLeft()) break;
    met.add(route);
    await probeDestructive(kit, route);
  }
  if (catalogue.isOverfull)
    tour.missed("budget", "some of the API's routes", `Only the first ${maxRoutes} that were found are probed.`);
  const left = waiting().map(labelOf);
  const detail = `There was no time for ${left.slice(0, 10).join(", ")}.`;
  if (left.length > 0) tour.missed("budget", `${left.length} of the API's routes`, detail);
};

/** A batch has the chosen routes, those above them that supply their records, and those that replies lead to. */
function wantedWith(chosen: Route[], known: Set<Route>): (route: Route) => boolean {
  const above = new Set(
    chosen.flatMap(({ path }) =>
      collectionOf(path)
        .split("/")
        .map((_, depth, parts) => parts.slice(0, depth + 1).join("/")),
    ),
  );
  return (route) => above.has(collectionOf(route.path)) || !known.has(route);
}
