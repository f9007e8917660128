import type { PolicyRefusal } from "../policy.ts";
import { bytesOf, millicoresOf } from "../quantity.ts";
import type { Settings } from "../settings.ts";
import type { StoredSide } from "../store/attempt-files.ts";

type Side = Pick<StoredSide, "name" | "request">;

const measures = [
  { resource: "cpu", amountOf: millicoresOf, show: (millicores: number) => `${millicores}m` },
  { resource: "memory", amountOf: bytesOf, show: (bytes: number) => `${bytes / 2 ** 20}Mi` },
] as const;

/** Foresees the ResourceQuota's answer. Pods that are on their way out are not counted: the reconciler waits for them. */
export function refuseOverQuota({ policy, sandbox }: Settings, side: Side, others: Side[]): PolicyRefusal | undefined {
  const { gateway, runner, browser, service } = sandbox.resources;
  for (const { resource, amountOf, show } of measures) {
    // A pod counts as its containers or as its isolation check, which has the gateway's limits, whichever is more.
    const ofPod = (...limits: string[]) => Math.max(amountOf(gateway[resource]), sum(limits.map(amountOf)));
    const ofSide = ({ request }: Side) =>
      sum(request.services.map(({ resources }) => ofPod(resources?.[resource] ?? service[resource])));
    const used = sum([ofPod(gateway[resource]), ofPod(runner[resource], browser[resource]), ...others.map(ofSide)]);
    const left = Math.max(0, amountOf(policy.maxRunResources[resource]) - used);
    if (ofSide(side) <= left) continue;
    return {
      reason: "ResourcesNotAllowed",
      message: `Side ${side.name} needs ${resource} ${show(ofSide(side))}, and the Helm value policy.maxRunResources leaves ${show(left)}.`,
    };
  }
  return undefined;
}

const sum = (amounts: number[]) => amounts.reduce((total, amount) => total + amount, 0);
