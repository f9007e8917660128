import { setTimeout as sleep } from "node:timers/promises";
import type { V1Container, V1Pod, V1PodSpec } from "@kubernetes/client-node";
import { CannotTell } from "../check.ts";
import type { Api } from "./api.ts";
import { scratchAccount } from "./scratch.ts";

/** Enough for a node to be added and to pull an image. */
const patienceMs = 240_000;
const hopeless = /^(ImagePullBackOff|ErrImageNeverPull|InvalidImageName|CreateContainer(Config)?Error)/;

/** It fits Pod Security `restricted`, and ends by itself should the CLI be killed. */
export function probePod(namespace: string, name: string, container: Partial<V1Container>, spec?: Partial<V1PodSpec>) {
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name, namespace, labels: { probe: name } },
    spec: {
      restartPolicy: "Never",
      activeDeadlineSeconds: 900,
      terminationGracePeriodSeconds: 1,
      serviceAccountName: scratchAccount,
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: "RuntimeDefault" } },
      containers: [
        {
          name,
          resources: { requests: { cpu: "10m", memory: "32Mi" }, limits: { cpu: "1", memory: "128Mi" } },
          terminationMessagePolicy: "FallbackToLogsOnError",
          securityContext: {
            allowPrivilegeEscalation: false,
            readOnlyRootFilesystem: true,
            capabilities: { drop: ["ALL"] },
          },
          ...container,
        },
      ],
      ...spec,
    },
  };
}

/** Why a pod does not run, where it says. */
export function troubleOf({ status }: V1Pod): string | undefined {
  const { waiting, terminated } = status?.containerStatuses?.[0]?.state ?? {};
  const unscheduled = status?.conditions?.find(({ type, status }) => type === "PodScheduled" && status === "False");
  const { reason, message } = waiting ?? terminated ?? unscheduled ?? status ?? {};
  return [reason, message].filter(Boolean).join(": ") || undefined;
}

/** Starts a pod, and waits until `read` finds what it is after. */
export async function awaitPod<T>(
  api: Api,
  manifest: ReturnType<typeof probePod>,
  read: (pod: V1Pod) => T | undefined,
): Promise<T> {
  const { name, namespace } = manifest.metadata;
  await api.create([manifest]);
  for (const deadline = Date.now() + patienceMs; ; await sleep(400, undefined, { signal: api.signal })) {
    const pod = await api.find<V1Pod>("pod", name, namespace);
    const found = pod && read(pod);
    if (found !== undefined) return found;
    const trouble = pod ? (troubleOf(pod) ?? "it is not ready") : "it was deleted";
    const hasEnded = !pod || ["Failed", "Succeeded"].includes(pod.status?.phase ?? "");
    if (hasEnded || hopeless.test(trouble) || Date.now() > deadline) {
      throw new CannotTell(
        `The pod "${name}" did not run: ${trouble}`,
        "It needs a node with room, and an image with node on PATH that is pulled without credentials. See --image.",
      );
    }
  }
}
