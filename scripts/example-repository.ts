import { cp, mkdir, readdir } from "node:fs/promises";
import { devNull } from "node:os";
import { join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";

export interface ExamplePull {
  number: number;
  branch: string;
  title: string;
  headSha: string;
}

export interface ExampleRepository {
  dir: string;
  baseSha: string;
  pulls: ExamplePull[];
}

const storeDir = fileURLToPath(new URL("../examples/store", import.meta.url));
const patchesDir = fileURLToPath(new URL("../examples/store-pulls", import.meta.url));
const leftByRunningTheStore = new Set(["node_modules", "dist", "data", "trialrun-out"]);

// Without HOME, git finds none of the user's settings. Fixed names and dates give the same SHAs every time.
const gitEnvironment = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Robin Alder",
  GIT_AUTHOR_EMAIL: "robin@example.com",
  GIT_AUTHOR_DATE: "2025-01-06T09:00:00Z",
  GIT_COMMITTER_NAME: "Robin Alder",
  GIT_COMMITTER_EMAIL: "robin@example.com",
  GIT_COMMITTER_DATE: "2025-01-06T09:00:00Z",
};

/** Makes the example store a git repository in a new or empty folder: `main` checked out, and a branch per patch. */
export async function createStoreRepository(target: string): Promise<ExampleRepository> {
  const dir = resolve(target);
  await mkdir(dir, { recursive: true });
  if ((await readdir(dir)).length > 0) throw new Error(`${dir} is not empty.`);
  await cp(storeDir, dir, { recursive: true, filter: (path) => !leftByRunningTheStore.has(relative(storeDir, path)) });

  await git(dir, "init", "--initial-branch=main");
  await git(dir, "add", "--all");
  await git(dir, "commit", "--message=Open the shop");
  const baseSha = await git(dir, "rev-parse", "HEAD");

  const pulls: ExamplePull[] = [];
  for (const { number, branch, path } of await listPatches()) {
    await git(dir, "switch", "--create", branch, "main");
    await git(dir, "am", path);
    const title = await git(dir, "log", "-1", "--format=%s");
    pulls.push({ number, branch, title, headSha: await git(dir, "rev-parse", "HEAD") });
  }
  await git(dir, "switch", "main");
  return { dir, baseSha, pulls };
}

/** A patch is named NUMBER-BRANCH.patch. */
async function listPatches(): Promise<{ number: number; branch: string; path: string }[]> {
  const patches = (await readdir(patchesDir)).flatMap((file) => {
    const [, number, branch] = /^(\d+)-(.+)\.patch$/.exec(file) ?? [];
    return branch ? [{ number: Number(number), branch, path: join(patchesDir, file) }] : [];
  });
  return patches.sort((first, second) => first.number - second.number);
}

async function git(dir: string, ...args: string[]): Promise<string> {
  const { stdout } = await execa("git", args, { cwd: dir, env: gitEnvironment, extendEnv: false });
  return stdout;
}
