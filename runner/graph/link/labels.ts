import { digestOf } from "../cache.ts";
import type { Unit } from "../facts.ts";
import { heirTopicsOf } from "../resolve/heirs.ts";
import { implicitTopicsOf } from "../resolve/implicit.ts";
import { globalTopicsOf, outlineOf } from "../resolve/javascript.ts";
import { packageTopicsOf } from "../resolve/modules.ts";
import type { NodeModules } from "../resolve/node-modules.ts";
import { controllerTopicsOf } from "../surfaces/javascript/controllers.ts";
import { listingTopicsOf } from "../surfaces/javascript/route-config.ts";
import { mountTopicsOf } from "../surfaces/mounts.ts";
import { outlineKey, topicKey } from "./units.ts";

/** What is known of a file while it is not loaded. */
export interface Label {
  /** Under what it is found by those that do not name it. */
  topics: string[];
  /** A digest. */
  outline: string;
}

export const labelOf = (unit: Unit, modules: NodeModules): Label => ({
  topics: topicsOf(unit, modules),
  outline: digestOf(outlineOf(unit)),
});

/** The ledger's keys that an edit changes, besides the path. */
export function changesBetween(path: string, before: Label, after: Label): string[] {
  const topics = [...before.topics, ...after.topics].map(topicKey);
  return before.outline === after.outline ? topics : [...topics, ...[path, ...topics].map(outlineKey)];
}

function topicsOf(unit: Unit, modules: NodeModules): string[] {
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
