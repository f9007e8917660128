import { commitMarks, type ServiceConfig } from "./config.ts";

/** Of any shape, since the rules also judge configs that have mistakes. */
type Keys = Partial<Record<keyof ServiceConfig, unknown>>;

const sourceKeys = ["install", "build", "migrate", "start", "job", "dir", "test", "lint", "programs"] as const;
const toolchain = /(^|[/-])(node|bun|deno|python|golang)([:@]|$)/;

export const isMadeByCi = ({ image }: Keys): boolean => typeof image === "string" && image.search(commitMarks) >= 0;

/** Whether the service is a container as its image has it, and not commands on a copy of the source. */
export function runsImage(name: string, service: Keys): boolean {
  const { preset, image, dockerfile, entrypoint, command, mounts } = service;
  if (preset) return false;
  if (dockerfile || isMadeByCi(service)) return true;
  if (typeof image !== "string") return false;
  if (entrypoint || command || mounts) return true;
  return name !== "web" && !toolchain.test(image) && sourceKeys.every((key) => service[key] === undefined);
}

/** A preset, or somebody else's image. */
export const isStock = (name: string, service: Keys): boolean =>
  service.preset !== undefined || (runsImage(name, service) && !service.dockerfile && !isMadeByCi(service));
