import { devNull } from "node:os";
import { execa } from "execa";
import type { Change } from "./corpus.ts";
import { applyChange, copyApp } from "./edits.ts";

// Without HOME, git finds none of the user's settings. Fixed names and dates give the same SHAs every time.
const gitEnvironment = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Corpus",
  GIT_AUTHOR_EMAIL: "corpus@example.com",
  GIT_AUTHOR_DATE: "2025-01-06T09:00:00Z",
  GIT_COMMITTER_NAME: "Corpus",
  GIT_COMMITTER_EMAIL: "corpus@example.com",
  GIT_COMMITTER_DATE: "2025-01-06T09:00:00Z",
};

/** The app on `main`, and the change checked out on top. No name or message tells what the change is. */
export async function createRepository(change: Change, dir: string): Promise<void> {
  const git = (...args: string[]) => execa("git", args, { cwd: dir, env: gitEnvironment, extendEnv: false });
  const commit = async (message: string) => {
    await git("add", "--all");
    await git("commit", "--message", message);
  };

  await copyApp(change.app, dir);
  await git("init", "--initial-branch=main");
  await commit("Add the app");
  await git("switch", "--create", "change");
  await applyChange(change, dir);
  await commit("Change the app");
}
