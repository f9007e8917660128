import type { V1PodSecurityContext, V1SecurityContext } from "@kubernetes/client-node";
import { builderPrefix, type ContainerRequest, type SideRequest } from "../../crds/run-api.ts";
import {
  imageWorkDir,
  loaderVariables,
  mountPlace,
  podEnv,
  ports,
  supervisorCommand,
  toolsDir,
  workDir,
} from "../../crds/sandbox-pods.ts";
import type { Settings } from "../settings.ts";
import type { StoredSide } from "../store/attempt-files.ts";
import {
  emptyDirs,
  isolationCheck,
  lowPorts,
  type PodManifest,
  readinessProbe,
  restrictedContainer,
  sandboxPod,
} from "./pod.ts";
import { labelKeys, type Sandbox, sandboxOf, slug } from "./sandbox.ts";

export const serviceContainerName = "service";

/** What entrypoints and package managers need of root. Without NET_RAW, a pod cannot pass for another. */
const rootCapabilities = [
  "CHOWN",
  "DAC_OVERRIDE",
  "FOWNER",
  "FSETID",
  "KILL",
  "NET_BIND_SERVICE",
  "SETFCAP",
  "SETGID",
  "SETUID",
  "SYS_CHROOT",
];

type Service = SideRequest["services"][number];

/** A pod for each service of the side, by the service's name. */
export function sidePods(
  sandbox: Sandbox,
  side: StoredSide,
  gatewayAddress: string,
  imageForPod = (image: string) => image,
): Map<string, PodManifest> {
  const { builds, sandbox: defaults } = sandbox.settings;
  const isBuilder = side.name.startsWith(builderPrefix);
  const builder = { image: builds.image, resources: builds.resources, container: { uid: 0, gid: 0, mounts: [] } };
  const pods = side.request.services.map((asked, index) => {
    const { name, image, resources, container }: Service = isBuilder ? { ...asked, ...builder } : asked;
    const limits = { ...defaults.resources.service, ...resources };
    const work = { name: "work", mountPath: container ? imageWorkDir : workDir };
    const mounts = container?.mounts ?? [];
    const service = restrictedContainer(
      {
        name: serviceContainerName,
        image: imageForPod(image),
        command: supervisorCommand,
        workingDir: work.mountPath,
        env: [
          { name: podEnv.tokenDigest, value: side.request.tokenDigest },
          ...(container ? loaderVariables.map((name) => ({ name, value: "" })) : []),
        ],
        securityContext: container && userOf(container),
        volumeMounts: [
          { name: "tools", mountPath: toolsDir, readOnly: true },
          work,
          ...(mounts.some(({ path }) => path === "/tmp") ? [] : [{ name: "tmp", mountPath: "/tmp" }]),
          ...mounts.map(({ path }, index) => ({ name: "work", mountPath: path, subPath: mountPlace(index) })),
        ],
        readinessProbe: readinessProbe({ tcpSocket: { port: ports.supervisor } }),
      },
      limits,
      // Reserved in full, so that a busy node does not evict an app that keeps within its limit.
      limits.memory,
    );
    const pod = sandboxPod(sandboxOf(sandbox, side.name), {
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
        securityContext: isBuilder ? builderProfiles(builds) : lowPorts,
        initContainers: [
          isolationCheck(sandbox, gatewayAddress, {
            args: [toolsDir, ...mounts.map(({ kind }) => kind)],
            volumeMounts: [{ name: "tools", mountPath: toolsDir }, ...(container ? [work] : [])],
          }),
        ],
        containers: [service],
        volumes: emptyDirs("tools", "work", "tmp"),
      },
    });
    return [name, pod] as const;
  });
  return new Map(pods);
}

const userOf = ({ uid, gid }: ContainerRequest): V1SecurityContext => ({
  runAsUser: uid,
  runAsGroup: gid,
  ...(uid === 0 && { runAsNonRoot: false, capabilities: { add: rootCapabilities } }),
});

/** buildah makes a user namespace and mounts in it, which the runtime's default seccomp profile forbids. */
const builderProfiles = ({ unconfined }: Settings["builds"]): V1PodSecurityContext =>
  unconfined
    ? { seccompProfile: { type: "Unconfined" }, appArmorProfile: { type: "Unconfined" } }
    : { seccompProfile: undefined };
