import { parseDuration } from "../../../lib/duration.ts";
import { runnerPod, runnerPodName } from "../../manifests/runner-pod.ts";
import { openReproductions } from "../../publish/history.ts";
import { threadKey, threadOf } from "../../publish/thread.ts";
import { canonicalRepository } from "../../repository.ts";
import { deadlineOf } from "../../run/lifetime.ts";
import { pinsOf } from "../../run/status.ts";
import { createPod } from "../create.ts";
import type { Phase } from "../pass.ts";
import { gatewayAddressOf } from "./ensure-gateway.ts";

/** Opens the run API to this attempt, then starts the pod that uses it. */
export const ensureRunner: Phase = async (pass) => {
  const { run, id, files, sandbox, pods, deps } = pass;
  const { spec, status } = run;
  const gatewayAddress = gatewayAddressOf(pass);
  const keepsHead = parseDuration(spec.keepFor) > 0;
  // keepFor is the one input that may change during an attempt.
  if ((await files.grant.read())?.keepsHead !== keepsHead) {
    const trust = { ownCommits: status.ownCommits, allowsRoot: sandbox.allowsRoot };
    const { config, upload } = spec;
    await files.grant.write({
      repository: canonicalRepository(spec.repository),
      ...pinsOf(status),
      ...trust,
      config,
      upload,
      description: await deps.store.description(id.uid).read(),
      deadline: deadlineOf(run),
      gatewayAddress,
      keepsHead,
    });
  }
  if (pods.has(runnerPodName)) return undefined;
  const thread = threadOf(run);
  const record = thread && (await deps.store.threads.read(threadKey(thread)));
  if (record) await files.earlier.write(openReproductions(record.findings));
  return createPod(pass, runnerPod(sandbox, gatewayAddress));
};
