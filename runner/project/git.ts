import type { Readable } from "node:stream";
import { ExecaError, execa } from "execa";
import { RunError } from "../../crds/verdict.ts";

export interface GitOptions {
  cwd?: string;
  env?: Record<string, string>;
  signal?: AbortSignal;
}

/** Set inside git hooks, where they would point every command at the caller's repository. */
const locationVariables = /^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR|PREFIX|NAMESPACE)$/;

export class GitError extends Error {}

function spawnOptions({ cwd, env, signal }: GitOptions) {
  const inherited = Object.entries(process.env).filter(([name]) => !locationVariables.test(name));
  return {
    cwd,
    cancelSignal: signal,
    extendEnv: false,
    stdin: "ignore",
    env: { ...Object.fromEntries(inherited), LC_ALL: "C", GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0", ...env },
  } as const;
}

/** The stream fails if git does. */
export function gitStream(args: string[], options: GitOptions, input?: string): Readable {
  return execa("git", args, {
    ...spawnOptions(options),
    ...(input !== undefined && { stdin: "pipe", input }),
    encoding: "buffer",
    buffer: { stdout: false },
  }).readable();
}

export async function gitBytes(args: string[], options: GitOptions, input?: string): Promise<Buffer> {
  try {
    const { stdout } = await execa("git", args, {
      ...spawnOptions(options),
      ...(input !== undefined && { stdin: "pipe", input }),
      encoding: "buffer",
      stripFinalNewline: false,
    });
    return Buffer.from(stdout);
  } catch (error) {
    options.signal?.throwIfAborted();
    if (!(error instanceof ExecaError)) throw error;
    if (error.code === "ENOENT") throw new RunError("MissingTool", "git is not installed, or not on PATH.");
    throw new GitError(
      Buffer.from(error.stderr ?? "")
        .toString()
        .trim() || error.shortMessage,
    );
  }
}

export const git = async (args: string[], options: GitOptions): Promise<string> =>
  (await gitBytes(args, options)).toString().replace(/\n$/, "");

/** For questions that git answers with a failure. */
export function gitOrNothing(args: string[], options: GitOptions): Promise<string | undefined> {
  return git(args, options).catch((error) => (error instanceof GitError ? undefined : Promise.reject(error)));
}
