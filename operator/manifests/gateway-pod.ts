import { podEnv, ports } from "../../crds/sandbox-pods.ts";
import {
  canaryVariable,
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
      // Lets a user without capabilities listen on the ports of DNS, HTTP and SMTP.
      securityContext: { sysctls: [{ name: "net.ipv4.ip_unprivileged_port_start", value: "0" }] },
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
