import { generalPathOf } from "../../checks/normalise.ts";

const anyOrigin = "http://localhost";
/** It takes a path alone too. */
const parse = (url: string) => new URL(url && URL.canParse(url, anyOrigin) ? url : "about:blank", anyOrigin);

export const originOf = (url: string): string => parse(url).origin;

/** All of an address but its origin. */
export function placeOf(url: string): string {
  const { pathname, search, hash } = parse(url);
  return pathname + search + hash;
}

/** `/orders/:id` for any order. In a single-page app the route may come after the `#`. */
export function routeAt(url: string): string {
  const { pathname, hash } = parse(url);
  const path = pathname + (/^#!?\//.test(hash) ? hash : "");
  return generalPathOf(path);
}

/** The route, with the names of the query's parameters. */
export function templateOf(url: string): string {
  const names = [...new Set(parse(url).searchParams.keys())].sort();
  return routeAt(url) + (names.length > 0 ? `?${names.join("&")}` : "");
}

/** Whether a replay from fresh data could open the same address: it has no id but a small number, and no variable. */
export const isLastingPlace = (place: string): boolean =>
  place.length < 200 && !/\d{6}|\$\{|(?=[a-z]{0,20}\d)(?=\d{0,20}[a-z])[a-z\d]{6}/i.test(place);
