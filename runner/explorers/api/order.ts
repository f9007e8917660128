import { weightOfAddress } from "../impacted.ts";
import { isLogin } from "./manners.ts";
import type { Prober } from "./prober.ts";
import { fieldsOf, isEdited, methods, paramsOf, type Route } from "./route.ts";
import { isReference } from "./samples.ts";

const weightOf = ({ ground }: Prober, { method, path }: Route) => weightOfAddress(ground.impact, path, method);

/** First the routes that ran the change, whose code it edits or that lead to it, then those whose words are near it. */
export function byHeat(prober: Prober, routes: Route[]): Route[] {
  const heatOf = (route: Route) =>
    4 * Number(prober.of(route).ranChange) +
    Math.min(prober.of(route).discoveries, 3) +
    4 * Number(isEdited(route)) +
    4 * weightOf(prober, route) +
    prober.ground.change.nearness(route.path);
  return routes
    .map((route) => ({ route, heat: heatOf(route) }))
    .sort((a, b) => b.heat - a.heat)
    .map(({ route }) => route);
}

/** The change is known to lie with other routes. A write to the same records may still feed it. */
export function isCold(prober: Prober, route: Route, routes: Route[]): boolean {
  const hot = routes.filter((other) => prober.isTouched(other));
  const rootOf = ({ path }: Route) => path.replace(/^(\/(api|v\d+))*/, "").split("/")[1];
  const feeds = (other: Route) => route.method === "POST" && rootOf(other) === rootOf(route);
  return hot.length > 0 && !hot.includes(route) && !hot.some(feeds) && weightOf(prober, route) === 0;
}

/** A route comes after those that are likely to make the records that it needs. */
export function inContactOrder(routes: Route[]): Route[] {
  const rankOf = (route: Route) => {
    const references = Object.keys(fieldsOf(route)).filter(isReference).length;
    return (
      1000 * Number(isLogin(route)) +
      100 * paramsOf(route.path).length +
      10 * methods.indexOf(route.method) +
      Math.min(references, 9)
    );
  };
  return routes.toSorted((a, b) => rankOf(a) - rankOf(b));
}
