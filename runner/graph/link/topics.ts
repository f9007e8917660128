import type { Unit } from "../facts.ts";
import { heirTopicsOf } from "../resolve/heirs.ts";
import { implicitTopicsOf } from "../resolve/implicit.ts";
import { globalTopicsOf } from "../resolve/javascript.ts";
import { packageTopicsOf } from "../resolve/modules.ts";
import type { NodeModules } from "../resolve/node-modules.ts";
import { controllerTopicsOf } from "../surfaces/javascript/controllers.ts";
import { listingTopicsOf } from "../surfaces/javascript/route-config.ts";
import { mountTopicsOf } from "../surfaces/mounts.ts";

/** Under what a file is found by those that do not name it. */
export function topicsOf(unit: Unit, modules: NodeModules): string[] {
  if (unit.language !== "javascript") return [unit.language, ...packageTopicsOf(unit)];
  return [
    ...(unit.embedded ? [unit.embedded.language] : []),
    ...heirTopicsOf(unit),
    ...globalTopicsOf(unit),
    ...implicitTopicsOf(unit, modules),
    ...mountTopicsOf(unit),
    ...controllerTopicsOf(unit),
    ...listingTopicsOf(unit),
  ];
}
