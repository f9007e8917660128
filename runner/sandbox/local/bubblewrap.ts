import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { gatewayAddress } from "./side-host-plan.ts";
import { toolchainMounts, toolchainPath } from "./toolchain-mounts.ts";

// Root of its own user namespace only, so that it can serve DNS and HTTP on their usual ports in its own network.
const confinement = [
  ...["--unshare-all", "--unshare-user", "--uid", "0", "--gid", "0", "--hostname", "localhost"],
  ...["--cap-drop", "ALL", "--cap-add", "CAP_NET_BIND_SERVICE", "--die-with-parent", "--new-session"],
  ...["--proc", "/proc", "--dev", "/dev"],
];

/** Global settings of package managers, which may hold a login. */
const hiddenFolders = ["/usr/etc", "/usr/local/etc"];

const readOnlyToolchain = () => [
  ...toolchainMounts(toolchainPath()).flatMap((path) => ["--ro-bind", path, path]),
  ...hiddenFolders.filter((path) => existsSync(path)).flatMap((path) => ["--tmpfs", path]),
];

/** Nothing when bubblewrap works here; otherwise why not. */
export async function bubblewrapProblem(): Promise<string | undefined> {
  const trial = await execa("bwrap", [...confinement, ...readOnlyToolchain(), "/bin/sh", "-c", ":"], { reject: false });
  if (!trial.failed) return undefined;
  return trial.code === "ENOENT" ? "bubblewrap is not installed" : `bubblewrap does not work here (${trial.stderr})`;
}

/** Lets a process pass for another user than root, as Postgres must. Linux asks for it to map root in a nested namespace. */
export const mayLeaveRoot = ["--cap-add", "CAP_SETFCAP"];

export interface Mounts {
  writable: Record<string, string>;
  readOnly: Record<string, string>;
}

/** The arguments before the command. Mounts map a path inside to a path outside. */
export async function bubblewrapArguments(settingsDir: string, { writable, readOnly }: Mounts): Promise<string[]> {
  const settings = {
    "resolv.conf": `nameserver ${gatewayAddress}\n`,
    "nsswitch.conf": "passwd: files\ngroup: files\nhosts: files dns\n",
    hosts: "127.0.0.1 localhost\n",
  };
  await Promise.all(Object.entries(settings).map(([name, text]) => writeFile(join(settingsDir, name), text)));
  return [
    ...confinement,
    ...Object.entries(writable).flatMap(([inside, outside]) => ["--bind", outside, inside]),
    ...readOnlyToolchain(),
    ...Object.keys(settings).flatMap((name) => ["--ro-bind", join(settingsDir, name), `/etc/${name}`]),
    ...Object.entries(readOnly).flatMap(([inside, outside]) => ["--ro-bind", outside, inside]),
    ...["--chdir", "/"],
  ];
}
