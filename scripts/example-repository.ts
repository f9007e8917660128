import { existsSync } from "node:fs";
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
  /** The pull request with its fault mended, where the example has a fix for it. */
  fixBranch?: string;
}

export interface ExampleRepository {
  dir: string;
  baseSha: string;
  pulls: ExamplePull[];
}

const examplesDir = fileURLToPath(new URL("../examples", import.meta.url));
const leftByRunningAnExample = new Set(["node_modules", "dist", "data", "trialrun-out"]);

// Without HOME, git finds none of the user's settings. Fixed names and dates give the same SHAs every time.
const gitEnvironment = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Example",
  GIT_AUTHOR_EMAIL: "example@example.com",
  GIT_AUTHOR_DATE: "2025-01-06T09:00:00Z",
  GIT_COMMITTER_NAME: "Example",
  GIT_COMMITTER_EMAIL: "example@example.com",
  GIT_COMMITTER_DATE: "2025-01-06T09:00:00Z",
};

export const createStoreRepository = (target: string): Promise<ExampleRepository> =>
  createExampleRepository("store", target);

/**
 * Makes examples/NAME a git repository in a new or empty folder: `main` checked out, a branch per patch in
 * examples/NAME-pulls, and on top of it BRANCH-fixed where `fixes/` has a patch of the same name.
 */
export async function createExampleRepository(name: string, target: string): Promise<ExampleRepository> {
  const source = join(examplesDir, name);
  const patchesDir = join(examplesDir, `${name}-pulls`);
  const dir = resolve(target);
  await mkdir(dir, { recursive: true });
  if ((await readdir(dir)).length > 0) throw new Error(`${dir} is not empty.`);
  await cp(source, dir, { recursive: true, filter: (path) => !leftByRunningAnExample.has(relative(source, path)) });

  await git(dir, "init", "--initial-branch=main");
  await git(dir, "add", "--all");
  await git(dir, "commit", "--message=Start the project");
  const baseSha = await git(dir, "rev-parse", "HEAD");

  const pulls: ExamplePull[] = [];
  for (const { number, branch, file } of await listPatches(patchesDir)) {
    await git(dir, "switch", "--create", branch, "main");
    await git(dir, "am", join(patchesDir, file));
    const title = await git(dir, "log", "-1", "--format=%s");
    const pull: ExamplePull = { number, branch, title, headSha: await git(dir, "rev-parse", "HEAD") };
    pulls.push(pull);

    const fix = join(patchesDir, "fixes", file);
    if (!existsSync(fix)) continue;
    pull.fixBranch = `${branch}-fixed`;
    await git(dir, "switch", "--create", pull.fixBranch);
    await git(dir, "am", fix);
  }
  await git(dir, "switch", "main");
  return { dir, baseSha, pulls };
}

/** A patch is named NUMBER-BRANCH.patch. */
async function listPatches(patchesDir: string): Promise<{ number: number; branch: string; file: string }[]> {
  const patches = (await readdir(patchesDir)).flatMap((file) => {
    const [, number, branch] = /^(\d+)-(.+)\.patch$/.exec(file) ?? [];
    return branch ? [{ number: Number(number), branch, file }] : [];
  });
  return patches.sort((first, second) => first.number - second.number);
}

async function git(dir: string, ...args: string[]): Promise<string> {
  const { stdout } = await execa("git", args, { cwd: dir, env: gitEnvironment, extendEnv: false });
  return stdout;
}
