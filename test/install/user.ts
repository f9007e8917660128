import { existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { toolchainPath } from "../../runner/sandbox/local/toolchain-mounts.ts";
import { repositoryDir } from "../cluster/harness/paths.ts";

/** As in a user's shell, where this checkout's tools are not on PATH. */
export const asUser = execa({ env: { PATH: toolchainPath(), npm_config_prefer_offline: "true" } });

/** An installed command, which keeps its caches and its memory in `home`. */
export const installedAt =
  (command: string, home: string) =>
  (args: string[], { cwd = home, env = {} } = {}) =>
    asUser(command, args, {
      cwd,
      env: { XDG_DATA_HOME: home, XDG_CACHE_HOME: home, TRIALRUN_MODEL: "", ...env },
      reject: false,
    });

export type Trialrun = ReturnType<typeof installedAt>;

/** A repository whose one commit is the working tree as it stands, so with no dist and no node_modules. */
export async function commitWorkingTree(dir: string): Promise<void> {
  const list = ["ls-files", "--cached", "--others", "--exclude-standard", "-z"];
  const paths = (await execa("git", list, { cwd: repositoryDir })).stdout.split("\0");
  for (const path of paths.filter((path) => path && existsSync(join(repositoryDir, path))))
    await cp(join(repositoryDir, path), join(dir, path));
  const git = execa({ cwd: dir, env: { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" } });
  await git`git init --quiet`;
  await git`git add --all`;
  await git`git -c user.name=Test -c user.email=test@example.com commit --quiet --message Snapshot`;
}
