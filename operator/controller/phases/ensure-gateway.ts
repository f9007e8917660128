import { digestOf } from "../../../lib/token.ts";
import { gatewayPod, gatewayPodName } from "../../manifests/gateway-pod.ts";
import { createPod } from "../create.ts";
import { provisioning } from "../outcome.ts";
import type { Pass, Phase } from "../pass.ts";
import { addressIfReady, describeWait } from "../pod-health.ts";

/** For the phases after `ensureGateway`. */
export const gatewayAddressOf = ({ pods }: Pass): string => pods.get(gatewayPodName)?.status?.podIP ?? "";

/** First of the pods, because every other needs its address. */
export const ensureGateway: Phase = async (pass) => {
  const { id, sandbox, pods, deps } = pass;
  if (!pods.has(gatewayPodName)) {
    const refused = await createPod(pass, gatewayPod(sandbox, digestOf(deps.signer.gatewayControlToken(id))));
    if (refused) return refused;
  }
  const pod = pods.get(gatewayPodName);
  return addressIfReady(pod) ? undefined : provisioning(describeWait(gatewayPodName, pod));
};
