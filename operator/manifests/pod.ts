import { isIPv6 } from "node:net";
import type { V1Container, V1EnvVar, V1PodSpec, V1Probe } from "@kubernetes/client-node";
import { entryPoints, podEnv } from "../../crds/sandbox-pods.ts";
import { architecture } from "../../lib/image-reference.ts";
import { bytesOf, millicoresOf } from "../quantity.ts";
import { type Limits, operatorPorts } from "../settings.ts";
import { labelKeys, type Manifest, metadataFor, type PodRole, type Sandbox } from "./sandbox.ts";
import { serviceAccountName } from "./service-account.ts";

export type PodManifest = Manifest & { spec: V1PodSpec };

export const isolationContainerName = "isolation-check";

const userId = 1000;
export const reservedMillicores = 100;
/** What each of our own programs needs for most of a run. */
export const usualMemory = "256Mi";

interface PodOptions {
  name: string;
  role: PodRole;
  labels?: Record<string, string>;
  /** Without one, names resolve nowhere. */
  nameserver?: string;
  spec: V1PodSpec;
}

/** What every pod of a sandbox has in common. Unless `spec` says otherwise, it fits Pod Security `restricted`. */
export function sandboxPod(sandbox: Sandbox, options: PodOptions): PodManifest {
  const { name, role, labels, nameserver = "127.0.0.1", spec } = options;
  const { nodeSelector, tolerations, priorityClassName, runtimeClassName } = sandbox.settings.sandbox;
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: metadataFor(sandbox, name, { [labelKeys.role]: role, ...labels }),
    spec: {
      ...spec,
      // Images are pinned for the operator's own.
      nodeSelector: { ...nodeSelector, "kubernetes.io/arch": architecture },
      tolerations,
      priorityClassName: priorityClassName || undefined,
      restartPolicy: "Never",
      terminationGracePeriodSeconds: 1,
      serviceAccountName,
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      runtimeClassName: runtimeClassName || undefined,
      dnsPolicy: "None",
      dnsConfig: { nameservers: [nameserver] },
      securityContext: {
        runAsNonRoot: true,
        runAsUser: userId,
        runAsGroup: userId,
        seccompProfile: { type: "RuntimeDefault" },
        ...spec.securityContext,
      },
    },
  };
}

/** CPU is idle for most of a run, so little of it is reserved. */
export function restrictedContainer(container: V1Container, limits: Limits, reservedMemory: string): V1Container {
  const requests = { cpu: `${Math.min(millicoresOf(limits.cpu), reservedMillicores)}m`, memory: reservedMemory };
  return {
    ...container,
    resources: { limits, requests },
    terminationMessagePolicy: "FallbackToLogsOnError",
    securityContext: {
      ...container.securityContext,
      allowPrivilegeEscalation: false,
      capabilities: { ...container.securityContext?.capabilities, drop: ["ALL"] },
    },
  };
}

/** One of our own programs, in our own image. */
export function trialrunContainer(
  sandbox: Sandbox,
  program: keyof typeof entryPoints,
  limits: Limits,
  overrides: Partial<V1Container>,
): V1Container {
  const { image, imagePullPolicy } = sandbox.settings.operator;
  const command = ["node", entryPoints[program]];
  const securityContext = { readOnlyRootFilesystem: true };
  const container = { name: program, image, imagePullPolicy, command, securityContext, ...overrides };
  return restrictedContainer(
    container,
    limits,
    bytesOf(limits.memory) < bytesOf(usualMemory) ? limits.memory : usualMemory,
  );
}

/** As an init container, it keeps the rest of its pod from starting until the network policy is seen to hold. */
export function isolationCheck(sandbox: Sandbox, gatewayAddress: string, overrides: Partial<V1Container> = {}) {
  return trialrunContainer(sandbox, "isolation", sandbox.settings.sandbox.resources.gateway, {
    name: isolationContainerName,
    env: [{ name: podEnv.gatewayAddress, value: gatewayAddress }, canaryVariable(sandbox)],
    ...overrides,
  });
}

/** Asked often, so that a run does not idle. Slow to fail, so that a busy pod stays ready. */
export const readinessProbe = (action: Pick<V1Probe, "httpGet" | "tcpSocket">): V1Probe => ({
  ...action,
  periodSeconds: 1,
  timeoutSeconds: 5,
  failureThreshold: 30,
});

export const runApiVariable = (sandbox: Sandbox): V1EnvVar => ({
  name: podEnv.runApiUrl,
  value: `http://${operatorEndpoint(sandbox, operatorPorts.runApi)}`,
});

export const canaryVariable = (sandbox: Sandbox): V1EnvVar => ({
  name: podEnv.canary,
  value: operatorEndpoint(sandbox, operatorPorts.canary),
});

const operatorEndpoint = ({ operatorAddress: address }: Sandbox, port: number) =>
  `${isIPv6(address) ? `[${address}]` : address}:${port}`;

/** Lets a user without capabilities listen on any port. */
export const lowPorts = { sysctls: [{ name: "net.ipv4.ip_unprivileged_port_start", value: "0" }] };

export const emptyDirs = (...names: string[]) => names.map((name) => ({ name, emptyDir: {} }));
