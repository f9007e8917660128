import { devNull } from "node:os";
import { execa } from "execa";

/** Keeps out the user's settings, and the variables that git sets when tests run from a hook. */
export const gitEnvironment = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };

export async function git(dir: string, ...args: string[]): Promise<string> {
  const { stdout } = await execa("git", args, { cwd: dir, env: gitEnvironment, extendEnv: false });
  return stdout;
}
