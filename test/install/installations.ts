import { existsSync } from "node:fs";
import { cp, mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { toolchainPath } from "../../runner/sandbox/local/toolchain-mounts.ts";
import { repositoryDir } from "../cluster/harness/paths.ts";

/** As in a user's shell, where this checkout's tools are not on PATH. */
export const asUser = execa({ env: { PATH: toolchainPath(), npm_config_prefer_offline: "true" } });

export interface Installation {
  command: string;
  packageDir: string;
}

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

/** As a dependency of the project in `dir`, with an empty cache and no network. */
export async function installTarball(repository: string, dir: string): Promise<Installation> {
  const clone = `${dir}-clone`;
  await mkdir(dir);
  await asUser`git clone --quiet ${repository} ${clone}`;
  await asUser({ cwd: clone })`npm pack --pack-destination ${dir}`;
  await rm(clone, { recursive: true });
  const [tarball] = await readdir(dir);
  await writeFile(join(dir, "package.json"), "{}");
  await asUser({ cwd: dir })`npm install --save-dev --offline --cache ${`${dir}-cache`} ./${tarball}`;
  return { command: join(dir, "node_modules/.bin/trialrun"), packageDir: join(dir, "node_modules/trialrun") };
}

export async function installFromGit(repository: string, prefix: string): Promise<Installation> {
  await mkdir(prefix);
  await asUser({ cwd: prefix })`npm install --global --prefix ${prefix} git+${pathToFileURL(repository).href}`;
  return { command: join(prefix, "bin/trialrun"), packageDir: join(prefix, "lib/node_modules/trialrun") };
}
