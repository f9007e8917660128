import { inspect } from "../../cli/loop/cheats/inspect.ts";
import { Repository } from "../../cli/loop/git/repository.ts";
import { createProject, temporaryFolder } from "./project.ts";

/** The inspection of a round that makes `round` of a branch, which has made `branch` of `base`. */
export async function inspectionOf(base, branch, round) {
  const { dir, git, commit } = await createProject({ "README.md": "A shop.\n", ...base });
  const commits = { base: await git("rev-parse", "HEAD"), before: await commit(branch), after: await commit(round) };
  const workplace = { repository: await Repository.open(dir), scratch: await temporaryFolder() };
  return inspect(workplace, commits, new AbortController().signal);
}

/** A file that has one part replaced. */
export function edited(path, text, from, to) {
  if (!text.includes(from)) throw new Error(`${path} has no ${from}`);
  return { before: { path, text }, after: { path, text: text.replace(from, () => to) } };
}
