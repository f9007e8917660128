import { setTimeout as sleep } from "node:timers/promises";
import type { V1Pod, V1Secret } from "@kubernetes/client-node";
import type { Report } from "../../crds/report.ts";
import { hasCode, type KubeClient } from "../../operator/kube/client.ts";
import { collectionPath, objectPath } from "../../operator/kube/paths.ts";
import { watch } from "../../operator/kube/watch.ts";
import { isolationContainerName } from "../../operator/manifests/pod.ts";
import { labelKeys } from "../../operator/manifests/sandbox.ts";
import { RunApiClient } from "../../runner/run-api-client.ts";

const readyStatus = {
  phase: "Running",
  podIP: "10.0.0.1",
  conditions: [{ type: "Ready", status: "True" }],
  initContainerStatuses: [
    {
      name: isolationContainerName,
      image: "",
      imageID: "",
      ready: true,
      restartCount: 0,
      state: { terminated: { exitCode: 0 } },
    },
  ],
};

/** Plays the kubelet and the runner for pods that no node takes. The operator is told nothing of it. */
export class SimulatedSandboxes {
  /** How many runners each run has had, by its uid. */
  readonly runners = new Map<string, number>();
  readonly errors: unknown[] = [];
  readonly #kube: KubeClient;
  readonly #runApiUrl: string;
  readonly #report: Report;
  readonly #started = new Set<string>();
  readonly #stopping = new AbortController();

  constructor(kube: KubeClient, runApiUrl: string, report: Report) {
    this.#kube = kube;
    this.#runApiUrl = runApiUrl;
    this.#report = report;
    const onError = (error: unknown) => this.errors.push(error);
    void watch<V1Pod>(kube, {
      path: collectionPath("Pod"),
      labelSelector: labelKeys.runUid,
      signal: this.#stopping.signal,
      onObject: (pod) => void this.#start(pod).catch(onError),
      onError,
    });
  }

  stop(): void {
    this.#stopping.abort();
  }

  async #start({ metadata: { name = "", namespace, uid = "", labels = {} } = {}, spec }: V1Pod): Promise<void> {
    if (this.#started.has(uid)) return;
    this.#started.add(uid);
    const status = spec?.initContainers ? readyStatus : { ...readyStatus, initContainerStatuses: undefined };
    await this.#kube.mergePatch(`${objectPath("Pod", { namespace, name })}/status`, { status }).catch((error) => {
      if (!hasCode(error, 404)) throw error;
    });
    if (labels[labelKeys.role] !== "runner") return;
    const runUid = labels[labelKeys.runUid] ?? "";
    this.runners.set(runUid, (this.runners.get(runUid) ?? 0) + 1);
    const { data } = await this.#kube.get<V1Secret>(objectPath("Secret", { namespace, name: "run-api-tokens" }));
    await this.#run(new RunApiClient(this.#runApiUrl, atob(data?.runner ?? "")));
  }

  async #run(api: RunApiClient): Promise<void> {
    const { toolchainImage: image } = await api.plan();
    await api.putProgress({ message: "Starting both sides" });
    const request = { tokenDigest: "0".repeat(64), services: [{ name: "web", image }] };
    await Promise.all(
      ["head", "base"].map(async (side) => {
        for (let now = await api.requestSide(side, request); now.state !== "ready"; now = await api.sideState(side))
          await sleep(1000);
      }),
    );
    await api.putProgress({ message: "Running the workflows" });
    await api.putEvidence("logs/head.log", Buffer.alloc(20_000, "log\n"));
    await api.putReport(this.#report);
  }
}
