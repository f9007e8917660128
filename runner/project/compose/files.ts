import type { Conversion } from "./convert.ts";
import { type ComposeService, isOutside } from "./service.ts";

export interface ServiceFiles {
  /** The project's files and folders, by their path in the container. */
  mounts: Record<string, string>;
  /** Folders that the container writes to. */
  data: string[];
}

const engineSocket = /(docker|podman|containerd|crio)\.sock$|^\/(var\/)?run\/?$|docker_engine$/;

/** What a service's volumes, secrets and configs become. */
export function filesOf(name: string, service: ComposeService, { reader, root, chosen }: Conversion): ServiceFiles {
  const files: ServiceFiles = { mounts: {}, data: [...(service.tmpfs ?? [])] };
  const exists = (path: string) => root.has(path) || root.hasFolder(path);
  const volumes = Object.entries(service.volumes ?? {});
  for (const [target, { path, name: volume }] of volumes) {
    const ignore = (reason: string) => reader.ignore(name, `volumes ${target}`, reason);
    const sharers = [...chosen.values()].filter((other) =>
      Object.values(other.volumes ?? {}).some((one) => volume && one.name === volume),
    );
    if (sharers.length > 1) ignore("services share no files, so each has its own copy");

    if (path && engineSocket.test(path)) {
      reader.complain(
        name,
        "volumes",
        `mounts ${path}, which is refused, since it would open the sandbox. Add ${name} to compose.skip`,
      );
    } else if (path && isOutside(path)) {
      ignore("its source is outside the project");
    } else if (path && exists(path)) {
      // Such a volume keeps the image's dependencies from being hidden by the mount.
      const keepsPartOfImage = volumes.some(([inner, { path }]) => !path && inner.startsWith(`${target}/`));
      if (keepsPartOfImage && service.build)
        ignore("it would hide what the build installed, so the image's copy is used");
      else files.mounts[target] = path;
    } else if (path && /\.\w+$/.test(target) && !target.endsWith(".d")) {
      ignore("git does not have its source");
    } else if (!target.endsWith("/node_modules")) {
      files.data.push(target);
    }
  }
  for (const section of ["secrets", "configs"] as const) {
    for (const { source, target } of service[section] ?? []) {
      const path = reader.sharedFiles.get(`${section}.${source}`);
      if (path && root.has(path)) files.mounts[target] = path;
      else reader.ignore(name, `${section} ${source}`, "git does not have its source");
    }
  }
  return files;
}
