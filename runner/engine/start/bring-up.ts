import { RunError } from "../../../crds/verdict.ts";
import { lastLines } from "../../checks/normalise.ts";
import { isDownloadOutage } from "../../gateway/protocol.ts";
import { missingProgramCode } from "../../project/presets/preset.ts";
import type { Stage } from "../../project/services.ts";
import type { StageFailure } from "../../side/service.ts";
import type { Side, Startup } from "../../side/side.ts";

/** A preset runs none of the commit's code but its seed. */
function refusePresetFailure(side: Side, { service, stage, what, log }: StageFailure): void {
  const preset = side.service(service)?.spec.preset;
  if (!preset || stage === "seed") return;
  const reason = what.includes(`code ${missingProgramCode} `) ? "MissingTool" : "PresetFailed";
  throw new RunError(reason, `The ${preset} preset of the service ${service} ${what}: ${lastLines(log, 5)}`);
}

/** A build that failed while downloads were out of order says nothing about the commit. */
export async function bringUp(side: Side, from?: Stage | "uncached"): Promise<Startup> {
  const startup = await (from === "uncached" ? side.bringUpUncached() : side.bringUp(from));
  if (startup.failure) refusePresetFailure(side, startup.failure);
  const lastOfEach = new Map(startup.calls.map((call) => [`${call.host} ${call.request}`, call]));
  const failed = [...lastOfEach.values()].filter(isDownloadOutage);
  const isBuilding = startup.failure?.stage === "install" || startup.failure?.stage === "build";
  // An installer may pass over a download that broke off, and leave the app to fail without it.
  const outage = isBuilding ? failed[0] : failed.find(({ status = 0 }) => status > 0 && status < 300);
  if (outage && startup.failure) {
    throw new RunError(
      "SandboxLost",
      `A download from ${outage.host} failed: ${outage.detail ?? `status ${outage.status}`}`,
    );
  }
  return startup;
}
