import { split } from "shlex";
import { commitMarks } from "../../crds/config.ts";
import { isMadeByCi } from "../../crds/service-kind.ts";
import { RunError } from "../../crds/verdict.ts";
import type { DeclaredService } from "./declared.ts";
import type { Folder } from "./detect/folder.ts";

export interface DockerfileBuild {
  context: string;
  dockerfile: string;
  target?: string;
  args: Record<string, string>;
}

export interface Mount {
  /** In the container. */
  path: string;
  /** In the project. */
  from: string;
  kind: "file" | "folder";
}

/** What a service that runs an image has beside it. Once the image is known, that fills in what is absent. */
export interface Container {
  build?: DockerfileBuild;
  /** CI pushes the image, so it may not be there yet. */
  isAwaited: boolean;
  isJob: boolean;
  /** What the image says of its health does not hold. */
  hasNoCheck?: boolean;
  entrypoint?: string[];
  command?: string[];
  /** The two together, as a command that no shell reads. */
  ownCommand?: string;
  workdir?: string;
  user?: string;
  /** It may be ready only once it listens, on a port that nobody has named. */
  exposesPorts?: boolean;
  data: string[];
  mounts: Mount[];
}

export function containerOf(name: string, service: DeclaredService, root: Folder): Container {
  const {
    dir: context = ".",
    dockerfile,
    target,
    args = {},
    workdir,
    user,
    data = [],
    mounts = {},
    isJob = false,
  } = service;
  const refuse = (key: string, message: string): never => {
    throw new RunError("InvalidConfig", `The config is not valid: services.${name}.${key} ${message}.`);
  };
  const wordsOf = (key: "entrypoint" | "command") => {
    const words = service[key];
    try {
      return typeof words === "string" ? split(words) : words;
    } catch {
      return refuse(key, "has a quote that is never closed");
    }
  };
  const kindOf = (from: string) =>
    root.has(from)
      ? "file"
      : root.hasFolder(from)
        ? "folder"
        : refuse("mounts", `names ${from}, which the project does not have`);
  return {
    build: dockerfile ? { context, dockerfile, target, args } : undefined,
    isAwaited: isMadeByCi(service),
    isJob,
    hasNoCheck: service.hasNoCheck,
    entrypoint: wordsOf("entrypoint"),
    command: wordsOf("command"),
    workdir,
    user,
    data,
    mounts: Object.entries(mounts).map(([path, from]) => ({ path, from, kind: kindOf(from) })),
  };
}

export const imageAt = (template: string, sha: string): string =>
  template.replace(commitMarks, (_, mark) => (mark === "commit" ? sha : sha.slice(0, 7)));
