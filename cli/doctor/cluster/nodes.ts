import type { V1Node, V1RuntimeClass, V1Taint, V1Toleration } from "@kubernetes/client-node";
import { sum } from "../../../lib/lists.ts";
import { plural } from "../../../lib/text.ts";
import { reservedMillicores, usualMemory } from "../../../operator/manifests/pod.ts";
import { failure, type Outcome, ok, warning } from "../check.ts";
import type { Api } from "./api.ts";
import type { Cluster } from "./cluster.ts";
import { defaultSandbox, type Installation } from "./installation.ts";
import { operatorPods } from "./operator.ts";
import { amountOf } from "./quantity.ts";

interface Room {
  cpu: number;
  memory: number;
}

export interface Wish {
  nodeSelector: Record<string, string>;
  tolerations: V1Toleration[];
  serviceMemory: string;
}

const architectureLabel = "kubernetes.io/arch";

/** Sandboxes run on the operator's own architecture. As a selector, which is empty while it has no node. */
export async function sandboxArchitecture(api: Api, installation?: Installation): Promise<Record<string, string>> {
  const name = installation && (await operatorPods(api, installation)).map(({ spec }) => spec?.nodeName).find(Boolean);
  const architecture = name && (await api.find<V1Node>("node", name))?.metadata?.labels?.[architectureLabel];
  return architecture ? { [architectureLabel]: architecture } : {};
}

export async function nodes({ api, installation }: Cluster): Promise<Outcome> {
  const found = await installation();
  const { nodeSelector, tolerations, runtimeClassName, resources } = found?.sandbox ?? defaultSandbox;
  const runtime = runtimeClassName ? await api.find<V1RuntimeClass>("runtimeclass", runtimeClassName) : undefined;
  const wish = {
    nodeSelector: { ...runtime?.scheduling?.nodeSelector, ...nodeSelector, ...(await sandboxArchitecture(api, found)) },
    tolerations: [...tolerations, ...(runtime?.scheduling?.tolerations ?? [])],
    serviceMemory: resources.service.memory,
  };
  return judgeNodes(await api.list<V1Node>("nodes"), await requestsByNode(api), wish);
}

/** Only these fields, since a large cluster's pods would not fit in memory. */
async function requestsByNode(api: Api): Promise<Map<string, Room>> {
  const requests = (name: string) => `{.spec.containers[*].resources.requests.${name}}`;
  const table = await api.text([
    ...["get", "pods", "--all-namespaces", "--field-selector=status.phase!=Succeeded,status.phase!=Failed"],
    `--output=jsonpath={range .items[*]}{.spec.nodeName},${requests("cpu")},${requests("memory")};{end}`,
  ]);
  const total = (amounts = "") => sum(amounts.split(" ").map((amount) => amountOf(amount || "0")));
  const taken = new Map<string, Room>();
  for (const [node = "", cpu, memory] of table.split(";").map((row) => row.split(","))) {
    const before = taken.get(node) ?? { cpu: 0, memory: 0 };
    taken.set(node, { cpu: before.cpu + total(cpu), memory: before.memory + total(memory) });
  }
  return taken;
}

export function judgeNodes(all: V1Node[], taken: Map<string, Room>, wish: Wish): Outcome {
  const labels = Object.entries(wish.nodeSelector);
  const selected = all.filter(({ metadata }) => labels.every(([key, value]) => metadata?.labels?.[key] === value));
  if (selected.length === 0) {
    const wanted = labels.length > 0 ? ` with the labels ${labels.map((label) => label.join("=")).join(", ")}` : "";
    return failure(`There is no node${wanted}.`, "Add or label one, or change sandbox.nodeSelector.");
  }

  // A node that is cordoned or not ready has a taint that says so.
  const barsOf = ({ spec }: V1Node) => (spec?.taints ?? []).filter((taint) => keepsOff(taint, wish.tolerations));
  const usable = selected.filter((node) => barsOf(node).length === 0);
  if (usable.length === 0) {
    const keys = new Set(selected.flatMap(barsOf).map(({ key }) => key));
    return failure(
      `Taints keep sandboxes off every node that they select: ${[...keys].join(", ")}.`,
      "Mend or uncordon a node, or add to sandbox.tolerations.",
    );
  }

  const pods = podsOfRun(wish.serviceMemory);
  const roomOn = ({ status }: V1Node, used: Room = { cpu: 0, memory: 0 }) => ({
    cpu: amountOf(status?.allocatable?.cpu) - used.cpu,
    memory: amountOf(status?.allocatable?.memory) - used.memory,
  });
  const total = sum(pods.map(({ memory }) => memory)) / 2 ** 30;
  const [pool, run] = [
    `${plural(usable.length, "node")} for sandboxes`,
    `a run of one service (${+total.toFixed(2)}Gi)`,
  ];
  const free = usable.map((node) => roomOn(node, taken.get(node.metadata?.name ?? "")));
  if (fit(pods, free)) return ok(`${pool}, with room for ${run}`);
  const whole = usable.map((node) => roomOn(node));
  return fit(pods, whole)
    ? warning(`${pool}, too full now for ${run}.`, "Runs wait for room until they time out. Add nodes.")
    : failure(`${pool}, too small for ${run}.`, "Add larger nodes, or lower sandbox.resources.service.");
}

const keepsOff = (taint: V1Taint, tolerations: V1Toleration[]) =>
  taint.effect !== "PreferNoSchedule" &&
  !tolerations.some(
    ({ key, operator, value = "", effect }) =>
      (!key || key === taint.key) &&
      (!effect || effect === taint.effect) &&
      (operator === "Exists" || value === (taint.value ?? "")),
  );

/** Head, base, the runner with its browser, and the gateway. */
function podsOfRun(serviceMemory: string): Room[] {
  const [cpu, memory] = [reservedMillicores / 1000, amountOf(usualMemory)];
  const side = { cpu, memory: amountOf(serviceMemory) };
  return [side, side, { cpu: 2 * cpu, memory: 2 * memory }, { cpu, memory }];
}

/** Puts the largest first, each on the first node that has room. */
function fit(pods: Room[], rooms: Room[]): boolean {
  const left = structuredClone(rooms);
  for (const { cpu, memory } of pods.toSorted((a, b) => b.memory - a.memory)) {
    const room = left.find((node) => node.cpu >= cpu && node.memory >= memory);
    if (!room) return false;
    room.cpu -= cpu;
    room.memory -= memory;
  }
  return true;
}
