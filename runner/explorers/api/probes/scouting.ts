import { isAbsent } from "../answer.ts";
import { bareCall } from "../call.ts";
import type { Kit } from "../kit.ts";
import type { Prober } from "../prober.ts";
import { collectionOf, isItem, newRoute, type Route } from "../route.ts";
import type { Catalogue } from "../routes/catalogue.ts";
import { linksIn, routeFromExample } from "../routes/examples.ts";
import { openApiRoutes } from "../routes/openapi.ts";

const usualPlaces = [
  "/openapi.json",
  "/swagger.json",
  "/api/openapi.json",
  "/api-docs/swagger.json",
  "/swagger/doc.json",
  "/docs/json",
  "/doc",
  "/api/schema/",
];
const usualPrefixes = ["/api", "/api/v1", "/v1"];
const maxLinks = 10;

/** Adds the routes of a description that the app serves. It is asked only when its files speak of one. */
export async function readServedDescription(
  prober: Prober,
  catalogue: Catalogue,
  texts: Map<string, string>,
): Promise<void> {
  if (![...texts.values()].some((text) => /openapi|swagger|fastapi|spectacular/i.test(text))) return;
  const declared = catalogue.routes.filter(
    ({ method, path }) => method === "GET" && /openapi|swagger|api-docs/.test(path),
  );
  const configured = [...texts.values()].flatMap((text) => /openapi_url=["'](\/[\w./-]+)/.exec(text)?.[1] ?? []);
  for (const path of new Set([...declared.map((route) => route.path), ...configured, ...usualPlaces])) {
    const { head } = await prober.try(bareCall(newRoute("GET", path)), "look for a description of the API");
    const described = openApiRoutes(head?.text ?? "");
    for (const route of described) catalogue.declare({ ...route, isSpecified: true });
    if (described.length > 0) return;
  }
}

/** Adds the routes that an accepted reply points to: its links, and the record that a create has made. */
export function followReply({ prober, routes }: Kit, catalogue: Catalogue, route: Route): void {
  const { head } = prober.of(route).accepted ?? {};
  const links = linksIn([head?.json, head?.headers.location]).slice(0, maxLinks);
  for (const { address } of links) {
    const linked = routeFromExample("GET", { address, isDocumented: false });
    // A link may hold head's own id, which base does not know.
    if (route.method === "GET" || linked.path.includes("{"))
      catalogue.mention({ ...linked, service: route.service, examples: [] });
  }
  const hasItems = routes.some((other) => isItem(other) && collectionOf(other.path) === collectionOf(route.path));
  if (
    route.method !== "POST" ||
    head?.status !== 201 ||
    !/"_?id"/.test(head.text) ||
    hasItems ||
    route.isSpecified ||
    isItem(route)
  )
    return;
  for (const method of ["GET", "PUT", "PATCH", "DELETE"]) {
    const body = method.startsWith("P") ? structuredClone(route.body) : undefined;
    catalogue.mention(newRoute(method, `${route.path}/{item_id}`, { body, service: route.service }));
  }
}

/** Moves a route that neither side has to a prefix under which it answers, since a mount can be written in any way. */
export async function findPrefix({ prober, records, prefixes }: Kit, route: Route): Promise<boolean> {
  const { path } = route;
  const hasParams = path.includes("{");
  if (route.code.head === undefined || /^\/(api|v\d)\b/.test(path) || path === "/") return false;
  for (const prefix of new Set([...prefixes, ...(hasParams ? [] : usualPrefixes)])) {
    route.path = prefix + path;
    const { head } = await prober.try(await records.validCall(route));
    if (head && !head.isPage && !isAbsent(head)) {
      prefixes.add(prefix);
      return true;
    }
  }
  route.path = path;
  return false;
}
