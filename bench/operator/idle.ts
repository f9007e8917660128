import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import type { KubeClient } from "../../operator/kube/client.ts";
import { collectionPath, objectPath } from "../../operator/kube/paths.ts";
import { replaceStatus } from "../../operator/kube/runs.ts";
import { inputsDigestOf } from "../../operator/run/lifetime.ts";
import { kubectl } from "../../test/cluster/harness/clients.ts";
import { waitUntil } from "../../test/cluster/harness/wait.ts";
import { operatorIsReady, operatorNamespace, release, teamNamespace } from "../../test/cluster/support/installation.ts";
import { inOperator } from "../../test/cluster/support/operator.ts";
import { runManifest } from "../../test/cluster/support/runs.ts";
import { filesChangedInLast, memory, passes, requests, writes } from "./probe.ts";

/** Longer than any timer that an idle operator might have for a run, and than a watch lasts. */
const idleSeconds = 180;

const scale = (replicas: number) =>
  kubectl(["scale", "-n", operatorNamespace, `deployment/${release}`, `--replicas=${replicas}`]);

/** Adds copies of one finished run, status and files and all, each as if posted on a pull request of its own. */
export async function addFinishedRuns(kube: KubeClient, model: PullRequestRun, count: number): Promise<void> {
  await scale(0);
  await kubectl(["wait", "-n", operatorNamespace, "--for=delete", "pods", "--all", "--timeout=120s"]);
  const uids = await pLimit(8).map(Array(count).keys(), async (index) => {
    const manifest = runManifest(`copy-${index}`, { ...model.spec, pullRequest: index + 1 });
    await kube.ensure(collectionPath("PullRequestRun", teamNamespace), manifest);
    const run = await kube.get<PullRequestRun>(objectPath("PullRequestRun", manifest.metadata));
    const { conditions = [], completionTime: lastTransitionTime = "" } = model.status;
    const posted = { reason: "Posted", message: "", observedGeneration: 1, lastTransitionTime };
    await replaceStatus(kube, run, {
      ...model.status,
      inputsDigest: inputsDigestOf(run),
      conditions: [...conditions, { type: "Published", status: "True", ...posted }],
    });
    return run.metadata.uid;
  });
  await scale(1);
  await operatorIsReady();
  // Hard links, since the test cluster's volumes are in memory and would count against the operator's limit.
  const copy = 'cd /data/runs && for uid; do cp -alT "$0" "$uid"; done';
  for (let start = 0; start < count; start += 200)
    await inOperator("sh", "-ec", copy, model.metadata.uid, ...uids.slice(start, start + 200));
  // Each copy's status is given links of its own.
  await untilQuiet();
}

/** Restarts the operator among the finished runs, and watches it do nothing. */
export async function idle(runs: number) {
  await kubectl(["delete", "pods", "-n", operatorNamespace, "--all"]);
  await operatorIsReady();
  await untilQuiet();
  const [writesAtStart, requestsAtStart] = [await writes(), await requests()];
  await sleep(idleSeconds * 1000);
  const { now, peak } = await memory();
  return {
    runs,
    "passes at start": await passes(),
    "writes at start": writesAtStart,
    "idle s": idleSeconds,
    "idle writes": (await writes()) - writesAtStart,
    "idle reads": (await requests()) - requestsAtStart,
    "files changed": await filesChangedInLast(idleSeconds),
    "MB at rest": now,
    "peak MB": peak,
  };
}

async function untilQuiet(): Promise<void> {
  const isQuiet = async () => {
    const before = await requests();
    await sleep(10_000);
    return (await passes()) > 0 && (await requests()) - before <= 3;
  };
  await waitUntil("the operator is quiet", isQuiet, 1800);
}
