import type { Configs } from "../project/configs.ts";
import type { ServiceSpec } from "../project/services.ts";
import { layerMocks, type PlannedWorkflow } from "./workflow.ts";

/** What anyone would try first with a server. */
export function startPage({ base, head }: Configs, services: ServiceSpec[]): PlannedWorkflow[] {
  if (!services.some(({ isMain, listens }) => isMain && listens)) return [];
  const mocks = layerMocks(base.mocks, head.mocks);
  return [{ name: "the start page opens", origin: "explorer", steps: [{ visit: "/" }], mocks, waived: false }];
}
