import type { V1EnvVar } from "@kubernetes/client-node";
import { emptyDirs, isolationCheck, type PodManifest, runApiVariable, sandboxPod, trialrunContainer } from "./pod.ts";
import type { Sandbox } from "./sandbox.ts";
import { tokenVariable } from "./token-secret.ts";

export const runnerPodName = "runner";

/** The browser runs the branch's scripts, so it shares no token, file or process with the runner. */
export function runnerPod(sandbox: Sandbox, gatewayAddress: string): PodManifest {
  const container = (program: "runner" | "browser", env: V1EnvVar[]) =>
    trialrunContainer(sandbox, program, sandbox.settings.sandbox.resources[program], {
      env: [{ name: "HOME", value: "/tmp" }, ...env],
      volumeMounts: [{ name: `${program}-tmp`, mountPath: "/tmp" }],
    });
  return sandboxPod(sandbox, {
    name: runnerPodName,
    role: "runner",
    spec: {
      initContainers: [isolationCheck(sandbox, gatewayAddress)],
      containers: [container("runner", [runApiVariable(sandbox), tokenVariable("runner")]), container("browser", [])],
      volumes: emptyDirs("runner-tmp", "browser-tmp"),
    },
  });
}
