import { podEnv, ports, supervisorCommand, toolsDir, workDir } from "../../crds/sandbox-pods.ts";
import type { StoredSide } from "../store/attempt-files.ts";
import { emptyDirs, isolationCheck, type PodManifest, readinessProbe, restrictedContainer, sandboxPod } from "./pod.ts";
import { labelKeys, type Sandbox, slug } from "./sandbox.ts";

export const serviceContainerName = "service";

/** A pod for each service of the side, by the service's name. */
export function sidePods(sandbox: Sandbox, side: StoredSide, gatewayAddress: string): Map<string, PodManifest> {
  const pods = side.request.services.map(({ name, image, resources }, index) => {
    const limits = { ...sandbox.settings.sandbox.resources.service, ...resources };
    const container = restrictedContainer(
      {
        name: serviceContainerName,
        image,
        command: supervisorCommand,
        workingDir: workDir,
        env: [{ name: podEnv.tokenDigest, value: side.request.tokenDigest }],
        volumeMounts: [
          { name: "tools", mountPath: toolsDir, readOnly: true },
          { name: "work", mountPath: workDir },
          { name: "tmp", mountPath: "/tmp" },
        ],
        readinessProbe: readinessProbe({ tcpSocket: { port: ports.supervisor } }),
      },
      limits,
      // Reserved in full, so that a busy node does not evict an app that keeps within its limit.
      limits.memory,
    );
    const pod = sandboxPod(sandbox, {
      // The index keeps `a_b` and `a-b` apart.
      name: `${side.name}-${slug(name, 30)}-${side.instance}${index}`,
      role: "side",
      labels: { [labelKeys.side]: side.name },
      nameserver: gatewayAddress,
      spec: {
        // The same on every side, so that it makes no difference between their output.
        hostname: slug(name, 40),
        // The pause container then reaps the processes that the app leaves behind.
        shareProcessNamespace: true,
        initContainers: [
          isolationCheck(sandbox, gatewayAddress, {
            args: [toolsDir],
            volumeMounts: [{ name: "tools", mountPath: toolsDir }],
          }),
        ],
        containers: [container],
        volumes: emptyDirs("tools", "work", "tmp"),
      },
    });
    return [name, pod] as const;
  });
  return new Map(pods);
}
