import type { Impacted } from "../../crds/report.ts";
import type { Graph, Node } from "../graph/graph.ts";
import { type Target, totalOf, trafficByRoute } from "./matching.ts";
import type { Traffic } from "./production.ts";
import { isMethod } from "./recording.ts";

/**
 * The traffic of each route and page. All are matched, since one that the change does not touch may be the one that
 * takes a request.
 */
export function trafficByNode(
  { files }: Graph,
  traffic: Traffic[],
  services: string[],
): Map<Node, Impacted["traffic"]> {
  const taken = trafficByRoute(traffic, [...files.values()].flat().flatMap(targetOf), services);
  return new Map([...taken].flatMap(([{ node }, own]) => (own.length > 0 ? [[node, totalOf(own)]] : [])));
}

function targetOf(node: Node): (Target & { node: Node })[] {
  const { kind, name, service } = node;
  if (kind !== "route" && kind !== "page") return [];
  const [, verb = "", path] = /^(?:(\S+) )?(\/.*)$/.exec(name) ?? [];
  return path ? [{ node, method: kind === "page" ? "GET" : isMethod(verb) ? verb : undefined, path, service }] : [];
}
