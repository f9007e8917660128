import { podEnv, ports } from "../../crds/sandbox-pods.ts";
import {
  canaryVariable,
  lowPorts,
  type PodManifest,
  readinessProbe,
  runApiVariable,
  sandboxPod,
  trialrunContainer,
} from "./pod.ts";
import type { Sandbox } from "./sandbox.ts";
import { tokenVariable } from "./token-secret.ts";

export const gatewayPodName = "gateway";

export function gatewayPod(sandbox: Sandbox, controlTokenDigest: string): PodManifest {
  return sandboxPod(sandbox, {
    name: gatewayPodName,
    role: "gateway",
    spec: {
      securityContext: lowPorts,
      containers: [
        trialrunContainer(sandbox, "gateway", sandbox.settings.sandbox.resources.gateway, {
          env: [
            runApiVariable(sandbox),
            tokenVariable("gateway"),
            canaryVariable(sandbox),
            { name: podEnv.tokenDigest, value: controlTokenDigest },
            { name: podEnv.gatewayAddress, valueFrom: { fieldRef: { fieldPath: "status.podIP" } } },
          ],
          readinessProbe: readinessProbe({ httpGet: { path: "/healthz", port: ports.gatewayCheck } }),
        }),
      ],
    },
  });
}
