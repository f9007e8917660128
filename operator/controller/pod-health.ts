import type { V1ContainerStatus, V1Pod } from "@kubernetes/client-node";
import { agentPrefix, fixSide } from "../../crds/run-api.ts";
import { isolationExitCodes } from "../../crds/sandbox-pods.ts";
import { oneLine } from "../../lib/text.ts";
import { isolationContainerName } from "../manifests/pod.ts";
import { serviceContainerName } from "../manifests/side-pod.ts";
import { ended, type Outcome, voided } from "./outcome.ts";

export type Pods = Map<string, V1Pod | undefined>;
type Check = (name: string, pod: V1Pod | undefined) => Outcome | undefined;

const pullFailures = ["ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName"];

/** The kubelet tries again by itself, until the run times out. */
const passingPullFailure = /toomanyrequests|429 Too Many|50[0234] [A-Z]|TLS handshake timeout|connection reset/;

const containersOf = (pod: V1Pod | undefined): V1ContainerStatus[] => [
  ...(pod?.status?.initContainerStatuses ?? []),
  ...(pod?.status?.containerStatuses ?? []),
];

const exitOf = (pod: V1Pod | undefined, container: string) =>
  containersOf(pod).find(({ name }) => name === container)?.state?.terminated;

const lastLine = (output = "") => oneLine(output.trim().split("\n").at(-1) ?? "");

const notIsolated: Check = (name, pod) => {
  const exit = exitOf(pod, isolationContainerName);
  if (exit?.exitCode !== isolationExitCodes.notEnforced) return undefined;
  return ended(
    "IsolationNotEnforced",
    `Pod ${name} failed the isolation check. ${lastLine(exit.message)} Use a network plugin that enforces NetworkPolicy.`,
  );
};

const imageMissing: Check = (_name, pod) => {
  const stuck = containersOf(pod).find(({ state }) => pullFailures.includes(state?.waiting?.reason ?? ""));
  const message = stuck?.state?.waiting?.message ?? "";
  if (!stuck || passingPullFailure.test(message)) return undefined;
  return ended("ImageNotFound", `The image ${stuck.image} could not be pulled: ${message}`);
};

const outOfMemory: Check = (name, pod) => {
  if (exitOf(pod, serviceContainerName)?.reason !== "OOMKilled") return undefined;
  const limit = pod?.spec?.containers[0]?.resources?.limits?.memory;
  return ended("SideOutOfMemory", `Pod ${name} used more than its ${limit}. Raise the service's resources.memory.`);
};

const gone: Check = (name, pod) => {
  if (!pod || pod.metadata?.deletionTimestamp) return voided(`Pod ${name} was deleted.`);
  const { reason, message = "" } = pod.status ?? {};
  return reason ? voided(`The cluster stopped pod ${name} (${reason}). ${message}`.trim()) : undefined;
};

const exited: Check = (name, pod) => {
  for (const { name: container, state } of containersOf(pod)) {
    const exit = state?.terminated;
    if (!exit || (container === isolationContainerName && exit.exitCode === 0)) continue;
    const how = `${exit.reason ?? "exit"}, code ${exit.exitCode}`;
    // The end of its log goes along, since the log itself goes with the namespace.
    return voided(`Container ${container} of pod ${name} ended early (${how}).\n${exit.message ?? ""}`.trim());
  }
  return undefined;
};

const firstOf = (checks: Check[], pods: Pods) =>
  checks.flatMap((check) => [...pods].map(([name, pod]) => check(name, pod))).find(Boolean);

export const isolationFailure = (pods: Pods): Outcome | undefined => firstOf([notIsolated], pods);

/** Causes before effects: when one pod fails, the runner's exit soon follows. */
export const podFailure = (pods: Pods): Outcome | undefined => firstOf([imageMissing, outOfMemory, gone, exited], pods);

export const countIsolated = (pods: Pods): number =>
  [...pods.values()].filter((pod) => exitOf(pod, isolationContainerName)?.exitCode === 0).length;

export function addressIfReady(pod: V1Pod | undefined): string | undefined {
  const ready = pod?.status?.conditions?.some(({ type, status }) => type === "Ready" && status === "True");
  return ready ? pod?.status?.podIP : undefined;
}

/** By its name, which is all that is left of a lost pod. */
export const isDispensablePod = (name: string): boolean =>
  name.startsWith(agentPrefix) || name.startsWith(`${fixSide}-`);

export const unplacedCondition = (pod: V1Pod | undefined) =>
  pod?.status?.conditions?.find(({ type, status }) => type === "PodScheduled" && status === "False");

/** Says so when the wait is for room on a node, which may never come. */
export function describeWait(name: string, pod: V1Pod | undefined): string {
  const unplaced = unplacedCondition(pod);
  return `Waiting for pod ${name}${unplaced ? `: ${unplaced.message}` : "."}`;
}
