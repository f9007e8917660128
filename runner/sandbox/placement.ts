import type { ContainerRequest } from "../../crds/run-api.ts";
import type { Container } from "../project/container.ts";
import type { ContainerSetup } from "../supervisor/protocol.ts";

export type User = { uid: number; gid: number };

export const usualUser: User = { uid: 1000, gid: 1000 };

/** Nothing for a user that only the image can put in numbers. */
export function numericUser(user = ""): User | undefined {
  const [uid = 0, gid = 0] = user.split(":").map((part) => (part === "root" ? 0 : Number(part)));
  return Number.isInteger(uid) && Number.isInteger(gid) ? { uid, gid } : undefined;
}

interface Placement {
  request: ContainerRequest;
  setup: ContainerSetup;
  note?: string;
}

/** What to ask of a pod for an image, and what to tell its supervisor. */
export function placeContainer(
  name: string,
  container: Container,
  wanted: User = usualUser,
  allowsRoot: boolean,
): Placement {
  const { workdir = "/", data, mounts } = container;
  const isDemoted = wanted.uid === 0 && !allowsRoot;
  // Another user than the image's could write to none of its folders, so each gets an empty one in its place.
  const empty = isDemoted ? data.filter((path) => path !== "/tmp" && !mounts.some((mount) => mount.path === path)) : [];
  const all = [...mounts, ...empty.map((path) => ({ path, kind: "folder" as const, from: null }))];
  const mountedFolders = mounts.filter(({ kind }) => kind === "folder").map(({ path }) => path);
  return {
    request: { ...(isDemoted ? usualUser : wanted), mounts: all.map(({ path, kind }) => ({ path, kind })) },
    setup: { workdir, data: [...data, ...mountedFolders], mounts: all.map(({ from }) => from), keepsHome: !isDemoted },
    note: isDemoted
      ? `The image of ${name} is made for root, and ran as user ${usualUser.uid}. An administrator can allow root with baseline in policy.access.`
      : undefined,
  };
}
