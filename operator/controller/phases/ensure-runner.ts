import { runnerPod, runnerPodName } from "../../manifests/runner-pod.ts";
import { canonicalRepository } from "../../repository.ts";
import { createPod } from "../create.ts";
import type { Phase } from "../pass.ts";
import { gatewayAddressOf } from "./ensure-gateway.ts";
import { pinsOf } from "./pin-commits.ts";

/** Opens the run API to this attempt, then starts the pod that uses it. */
export const ensureRunner: Phase = async (pass) => {
  const { run, files, sandbox, pods } = pass;
  if (pods.has(runnerPodName)) return undefined;
  const gatewayAddress = gatewayAddressOf(pass);
  const repository = canonicalRepository(run.spec.repository);
  await files.grant.write({ repository, ...pinsOf(run.status), config: run.spec.config, gatewayAddress });
  return createPod(pass, runnerPod(sandbox, gatewayAddress));
};
