import { runnerPodName } from "../../manifests/runner-pod.ts";
import { keepHead } from "../kept.ts";
import { voided } from "../outcome.ts";
import type { Phase } from "../pass.ts";
import { isDispensablePod, isolationFailure, podFailure } from "../pod-health.ts";

/** The runner sees a side die before the kubelet says why. */
const explanationGraceMs = 10_000;

/** Ends the attempt when the runner has reported or a pod that the verdict needs has failed. */
export const collectResult: Phase = async (pass) => {
  const { files, pods, deps } = pass;
  const breach = isolationFailure(pods);
  if (breach) return breach;

  const needed = [...pods].filter(([name]) => !isDispensablePod(name));
  const submission = await files.submission.read();
  if (!submission) return podFailure(new Map(needed));
  const { report, receivedAt } = submission;
  if (report.reason !== "SandboxLost") {
    await keepHead(pass);
    return { kind: "ended", report };
  }

  const cause = podFailure(new Map(needed.filter(([name]) => name !== runnerPodName)));
  const recheckMs = receivedAt + explanationGraceMs - deps.now();
  return cause ?? (recheckMs > 0 ? { kind: "waiting", message: report.summary, recheckMs } : voided(report.summary));
};
