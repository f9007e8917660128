import { sum } from "../../lib/lists.ts";
import { escapeRegExp } from "../../lib/text.ts";
import { toTemplate } from "../explorers/api/route.ts";
import type { Traffic } from "./production.ts";

/** A route as any framework writes it. */
export interface Target {
  /** Absent when it takes any. */
  method?: string;
  path: string;
  service?: string;
}

/** A last parameter that takes the rest of the path, slashes and all. */
const catchAll = /(\*\w*\}?|\.{3}\w*[\]}]+|<path:\w+>|:path\}|:\w+\+|\{rest\})\/?$/;

/**
 * Gives each request to the route that would take it: of those that fit, the one with the most fixed text.
 * `services` are the project's. A request that a tracer saw at one of them is not for another's route.
 */
export function trafficByRoute<T extends Target>(
  traffic: Traffic[],
  routes: T[],
  services: string[],
): Map<T, Traffic[]> {
  const matchers = routes.map((route) => ({ route, ...matcherOf(route.path) })).sort((a, b) => b.fixed - a.fixed);
  const takers = new Map<string, T[]>();
  const takersOf = ({ shape: { method, path }, service = "" }: Traffic): T[] => {
    const fitting = matchers.filter(
      ({ route, pattern }) =>
        [undefined, method, method === "HEAD" ? "GET" : method].includes(route.method) &&
        (!route.service || route.service === service || !services.includes(service)) &&
        pattern.test(path),
    );
    return fitting.filter(({ fixed }) => fixed === fitting[0]?.fixed).map(({ route }) => route);
  };
  const found = new Map(routes.map((route): [T, Traffic[]] => [route, []]));
  for (const one of traffic) {
    const key = `${one.shape.method} ${one.shape.path} ${one.service}`;
    if (!takers.has(key)) takers.set(key, takersOf(one));
    for (const route of takers.get(key) ?? []) found.get(route)?.push(one);
  }
  return found;
}

function matcherOf(path: string): { pattern: RegExp; fixed: number } {
  const texts = toTemplate(path)
    .replace(/\/$/, "")
    .split(/(?:\{[^{}]*\})+/);
  const isOpen = catchAll.test(path) && texts.at(-1) === "";
  const closed = (isOpen ? texts.slice(0, -1) : texts).map(escapeRegExp).join("[^/]+");
  return { pattern: new RegExp(`^${closed}${isOpen ? "" : "/?$"}`), fixed: texts.join("").length - Number(isOpen) / 2 };
}

export function totalOf(traffic: Traffic[]): { requests: number; failures: number } {
  const sumOf = (part: "requests" | "failures") => sum(traffic.map((one) => one[part]));
  return { requests: sumOf("requests"), failures: sumOf("failures") };
}
