import type { Call, Unit } from "../facts.ts";
import type { Node } from "../graph.ts";
import type { Evaluator } from "../resolve/evaluator.ts";
import type { Services } from "../services.ts";
import { type Request, requestsOf } from "../surfaces/requests.ts";
import { mayLeadToRoute, RouteTable } from "../surfaces/route-table.ts";
import type { Draft } from "./draft.ts";
import type { Layout } from "./layout.ts";
import type { Ref, Units } from "./units.ts";

/** The requests of one file that lead to a route. */
export type FileRequests = {
  call: Ref;
  site: Ref;
  line: number;
  /** From a node of the site's file to one of the draft's surfaces, by their indexes. */
  targets: { from: number; to: number }[];
}[];

/** The ledger's key for the names of all surfaces, the services, and which of them each file belongs to. */
export const routesKey = "routes";

export interface RequestTools {
  units: Units;
  evaluator: Evaluator;
  services: Services;
  draft: Draft;
  /** Embedded code has none. */
  layoutOf(unit: Unit): Layout | undefined;
}

export function requestFinder({
  units,
  evaluator,
  services,
  draft,
  layoutOf,
}: RequestTools): (unit: Unit) => FileRequests {
  const routes = new RouteTable(draft.surfaces);
  const indexes = new Map<Node, number>(draft.surfaces.map((node, index) => [node, index]));

  function targetsOf(request: Request): FileRequests[number]["targets"] {
    if (!mayLeadToRoute(request)) return [];
    units.consult(routesKey);
    const { within, opens } = request.site;
    return (layoutOf(within.unit)?.ownersAt(opens) ?? []).flatMap((from) =>
      routes
        .targetsOf(request, draft.nodeAt(units.indexOf(within.unit), from), services)
        .map((route) => ({ from, to: indexes.get(route) as number })),
    );
  }
  const isSettled = (request: Request) => request.method !== undefined && targetsOf(request).length > 0;
  const refOf = (call: Call) => units.refOf({ unit: call.within.unit, ordinal: call.within.unit.calls.indexOf(call) });

  return (unit) => {
    const declarations = new Set(layoutOf(unit)?.entrances.flatMap(({ isDeclared, end }) => (isDeclared ? end : [])));
    const found: FileRequests = [];
    for (const call of unit.calls.filter(({ end }) => !declarations.has(end))) {
      for (const request of requestsOf(call, evaluator, isSettled)) {
        const { site } = request;
        const targets = targetsOf(request);
        const line = targets.length > 0 && layoutOf(site.within.unit)?.lineAt(site.opens);
        if (line) found.push({ call: refOf(call), site: refOf(site), line, targets });
      }
    }
    return found;
  };
}
