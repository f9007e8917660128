import type { Impacted } from "../../crds/report.ts";
import { type Target, totalOf, trafficByRoute } from "./matching.ts";
import type { Traffic } from "./production.ts";
import { isMethod } from "./recording.ts";

export type Entrance = Pick<Impacted, "kind" | "name" | "service">;

/**
 * Puts the busiest routes and pages first, and keeps the order of the rest. `all` are the app's routes and pages, since
 * one that the change does not touch may be the one that takes a request.
 */
export function rankByTraffic(
  entries: Impacted[],
  all: Entrance[],
  traffic: Traffic[],
  services: string[],
): Impacted[] {
  const targets = new Map([...all, ...entries].flatMap((one) => targetOf(one).map((target) => [keyOf(one), target])));
  const taken = trafficByRoute(traffic, [...targets.values()], services);
  return entries
    .map((entry) => {
      const target = targets.get(keyOf(entry));
      const own = (target && taken.get(target)) ?? [];
      return own.length > 0 ? { ...entry, traffic: totalOf(own) } : entry;
    })
    .sort((a, b) => (b.traffic?.requests ?? 0) - (a.traffic?.requests ?? 0));
}

const keyOf = ({ kind, name, service }: Entrance) => JSON.stringify([kind, name, service]);

function targetOf({ kind, name, service }: Entrance): Target[] {
  const [, verb = "", path] = /^(?:(\S+) )?(\/.*)$/.exec(name) ?? [];
  if (!path || (kind !== "route" && kind !== "page")) return [];
  return [{ method: kind === "page" ? "GET" : isMethod(verb) ? verb : undefined, path, service }];
}
