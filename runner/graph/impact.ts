import { posix } from "node:path";
import type { Impact, Impacted } from "../../crds/report.ts";
import { shorten } from "../../lib/text.ts";
import { kindOf } from "../reach/change/file-kind.ts";
import { isSurface, type Node } from "./graph.ts";
import type { Survey } from "./survey.ts";

const maxSurfaces = 150;
const maxFunctions = 50;
const maxSkipped = 100;
const maxVia = 12;

/** Where an impact starts. `lost` names what it used, and what the change has removed. */
export interface Origin {
  node: Node;
  lost?: string;
}

/** All that leads to the origins, the nearest first, each with the next node on its way. */
export function spread(origins: Node[]): Map<Node, Node | undefined> {
  const next = new Map<Node, Node | undefined>(origins.map((node) => [node, undefined]));
  for (const node of next.keys()) {
    for (const user of usersOf(node)) if (!next.has(user)) next.set(user, node);
  }
  return next;
}

function usersOf(node: Node): Node[] {
  const users = node.incoming.map(({ from }) => from).filter((from) => from !== node && kindOf(from.file) !== "inert");
  const { parent } = node;
  if (users.length > 0 || isSurface(node) || !parent) return users;
  // What the project never calls, a framework may, on behalf of whoever has the class or the literal.
  return parent.kind === "file" ? [] : [parent];
}

const labelOf = ({ name, file }: Node) => (name === "default" ? posix.basename(file) : name);

/** What has the most `traffic` comes first, and so is the last to be omitted. */
export function impactOf({ graph, origins }: Survey, traffic = new Map<Node, Impacted["traffic"]>()): Impact {
  const lost = new Map(origins.map((origin) => [origin.node, origin.lost]));
  const next = spread([...lost.keys()]);
  const viaOf = (node: Node): string[] => {
    const way = [node];
    for (let step = next.get(node); step; step = next.get(step)) way.push(step);
    const gone = lost.get(way.at(-1) ?? node);
    const names = [...way.slice(1).map(labelOf), ...(gone ? [gone] : [])].map((name) => shorten(name, 200));
    return names.length > maxVia ? [...names.slice(0, maxVia - 2), "…", ...names.slice(-1)] : names;
  };
  const reached = [...next.keys()]
    .filter((node) => (isSurface(node) || node.kind === "function") && kindOf(node.file) !== "inert")
    .sort((a, b) => (traffic.get(b)?.requests ?? 0) - (traffic.get(a)?.requests ?? 0));
  const kept = new Set([
    ...reached.filter(isSurface).slice(0, maxSurfaces),
    ...reached.filter((node) => !isSurface(node)).slice(0, maxFunctions),
  ]);
  const entries = reached
    .filter((node) => kept.has(node))
    .map(
      (node): Impacted => ({
        kind: isSurface(node) ? node.kind : "function",
        name: shorten(labelOf(node), 200),
        file: node.file,
        line: node.line,
        ...(node.service && { service: node.service }),
        via: viaOf(node),
        ...(traffic.has(node) && { traffic: traffic.get(node) }),
      }),
    );
  return { entries, omitted: reached.length - entries.length, skipped: graph.skipped.slice(0, maxSkipped) };
}
