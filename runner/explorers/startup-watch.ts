import { defaultTimeouts } from "../../crds/config.ts";
import { parseDuration } from "../../lib/duration.ts";
import type { Configs } from "../project/configs.ts";
import type { ServiceSpec } from "../project/services.ts";
import { layerMocks, type PlannedWorkflow } from "./workflow.ts";

export const watchName = "the app stays up after it starts";

/** Being ready once proves little: timers and background jobs start after that. */
export function startupWatch({ base, head }: Configs, services: ServiceSpec[]): PlannedWorkflow[] {
  const wait = base.timeouts?.watch ?? defaultTimeouts.watch;
  const asks = services
    .filter(({ listens, ready, isMain }) => listens && (isMain || ready !== undefined))
    .map(({ name, ready = "/", isMain }) => ({ request: `GET ${ready}`, ...(!isMain && { service: name }) }));
  if (asks.length === 0 || parseDuration(wait) === 0) return [];
  const mocks = layerMocks(base.mocks, head.mocks);
  return [{ name: watchName, origin: "explorer", steps: [{ wait }, ...asks], mocks, waived: false }];
}
