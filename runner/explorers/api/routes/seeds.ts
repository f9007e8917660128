import { trafficByRoute } from "../../../telemetry/matching.ts";
import type { Traffic } from "../../../telemetry/production.ts";
import type { RequestShape } from "../../../telemetry/scrub/requests.ts";
import { leavesOf } from "../json.ts";
import { newRoute, type Route, takesBody, wordsOf } from "../route.ts";
import { shapeOf } from "../shape.ts";
import type { Catalogue } from "./catalogue.ts";

/** The shapes from production that each route is to be sent. */
export type Seeds = Map<Route, RequestShape[]>;

const maxPerRoute = 12;
const maxCandidates = 500;
const maxNewRoutes = 20;
const asset = /\.(m?js|css|map|png|jpe?g|gif|svg|webp|ico|woff2?|html?|txt)$/;

/** Adds the routes that only production tells of, and chooses each route's shapes. `traffic` has the busiest first. */
export function seedFrom(traffic: Traffic[], catalogue: Catalogue, services: string[]): Seeds {
  // What production always refuses is mostly the work of scanners.
  const served = traffic.filter(({ requests, refusals, shape }) => refusals < requests && shape.method !== "HEAD");
  const taken = new Set([...trafficByRoute(served, catalogue.routes, services).values()].flat());
  const strays = served.filter((one) => !taken.has(one) && isWorthRoute(one));
  const added = new Map(strays.toReversed().map(({ shape }) => [`${shape.method} ${shape.path}`, shape]));
  const busiest = strays.filter(({ shape }) => added.get(`${shape.method} ${shape.path}`) === shape);
  for (const { shape } of busiest.slice(0, maxNewRoutes)) catalogue.mention(routeOf(shape));
  const byRoute = trafficByRoute(served, catalogue.routes, services);
  return new Map([...byRoute].map(([route, own]) => [route, mostVaried(own.slice(0, maxCandidates), route)]));
}

const isWorthRoute = ({ shape: { path }, requests, failures, refusals }: Traffic) =>
  failures + refusals < requests && wordsOf(path).length > 0 && !path.startsWith("/{") && !asset.test(path);

function routeOf({ method, path, json, form }: RequestShape): Route {
  let count = 0;
  const body = json ?? (form && Object.fromEntries(form));
  return newRoute(
    method,
    path.replaceAll("{}", () => `{id${count++ || ""}}`),
    { body: body === undefined ? undefined : shapeOf(body), isForm: form && true },
  );
}

/** Each in turn is the one with the most that none before it has, so that a rare option is not crowded out. */
function mostVaried(traffic: Traffic[], route: Route): RequestShape[] {
  const seen = new Set(route.path.split("/").map((segment, index) => `${index}/${segment}`));
  const candidates = traffic.map(({ shape }) => ({ shape, traits: traitsOf(shape, route) }));
  const chosen: RequestShape[] = [];
  while (chosen.length < maxPerRoute) {
    const novelty = candidates.map(({ traits }) => traits.filter((trait) => !seen.has(trait)).length);
    const best = candidates[novelty.indexOf(Math.max(1, ...novelty))];
    if (!best) break;
    for (const trait of best.traits) seen.add(trait);
    chosen.push(best.shape);
  }
  return chosen;
}

function traitsOf({ path, query, json, form }: RequestShape, route: Route): string[] {
  const fields = takesBody(route) ? leavesOf(json ?? Object.fromEntries(form ?? [])) : [];
  const values = [
    ...query.map(([name, value]) => [`?${name}`, value] as const),
    ...fields.map(({ source, value }) => [source.replace(/\[\d+\]/g, "[]"), value] as const),
  ];
  const names = values.map(([name]) => name);
  return [
    ...path.split("/").flatMap((segment, index) => (segment && !segment.includes("{") ? [`${index}/${segment}`] : [])),
    ...values.map(([name, value]) => `${name}=${JSON.stringify(value).replace(/\d{2,}/g, "10")}`),
    ...names,
    // What a request leaves out is a trait too.
    ...(names.length > 0 || json !== undefined ? [[...new Set(names)].sort().join("&")] : []),
  ];
}
