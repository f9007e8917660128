import { holdIgnoredFiles } from "./ignored-files.ts";
import { PrivateIndex } from "./private-index.ts";
import { type Entry, fieldsOf, type Place, pathsOf, type Repository } from "./repository.ts";

/** The working tree at one moment, untracked files included. */
export interface Snapshot extends Place {
  tree: string;
  /** It holds `tree`, and is on no branch. */
  commit: string;
}

export interface Workplace {
  repository: Repository;
  scratch: string;
  /** The output folder, with a slash at its end, where it is inside the working tree. */
  outPath?: string;
}

/** All that a round can change in a checkout, as it was before the round. */
export interface Checkpoint {
  before: Snapshot;
  /** The files with work that is not committed: edited, staged or untracked. */
  dirty: Set<string>;
  /** As `Repository.submodules` gave it. No snapshot holds their files. */
  submodules?: string;
  /** What was ignored then is never in a snapshot, whatever has become of .gitignore. */
  snapshot(): Promise<Snapshot>;
  /** Files that git is now told to ignore, and those that it no longer ignores. */
  ignoreChanges(): Promise<{ hidden: string[]; exposed: string[] }>;
  /** Puts back the branch, the index, the stashes and deleted ignored files. Other files stay as they are. */
  rewind(): Promise<void>;
  /** Puts back these files. `now` must be the latest snapshot. */
  restore(now: Snapshot, paths: string[]): Promise<void>;
}

const reflogMessage = "trialrun loop: back to before the round";

export async function takeCheckpoint({ repository, scratch, outPath }: Workplace): Promise<Checkpoint> {
  await repository.assertAtRest();
  const place = await repository.place();
  const staged = await PrivateIndex.copyOfUsers(repository, scratch);
  const index = await PrivateIndex.copyOfUsers(repository, scratch);
  const stagedTree = await index.git(["write-tree"]);
  const isOurs = (path: string) => Boolean(outPath && path.startsWith(outPath));
  const unknown = await index.unknownFiles();
  const ignored = new Set(unknown.ignored.filter((path) => !isOurs(path)));
  // A log grows by itself, and may be the loop's own output.
  const logs = new Set(unknown.untracked.filter((path) => /\.log$|(^|\/)nohup\.out$/.test(path)));
  const wasIgnored = (path: string) => ignored.has(path) || foldersOf(path).some((folder) => ignored.has(folder));
  const isWork = (path: string) => !isOurs(path) && !wasIgnored(path) && !logs.has(path);
  const read = () => index.read((path) => isWork(path) && !/(^|\/)node_modules\//.test(path));

  const tree = await read();
  // In the shape of a stash, so that git stash apply takes it.
  const parents = [place.head, await repository.record(stagedTree, [place.head], "Staged work")];
  const before = { ...place, tree, commit: await repository.record(tree, parents, "Uncommitted work") };
  const changed = [await repository.changes(place.head, tree), await repository.changes(place.head, stagedTree)];
  const trackedButIgnored = new Set(await index.trackedButIgnored());
  const stashes = await stashesOf(repository);
  const writeBackIgnored = await holdIgnoredFiles(repository.top, [...logs, ...ignored]);

  return {
    before,
    dirty: new Set(pathsOf(changed.flat())),
    submodules: await repository.submodules(),
    async snapshot() {
      const [now, files] = [await repository.place(), await read()];
      const tip = (place.branch && (await repository.commitAt(place.branch))) ?? "";
      return { ...now, tree: files, commit: await repository.record(files, [now.head, tip], "The work of a round") };
    },
    ignoreChanges: async () => ({
      hidden: (await index.trackedButIgnored()).filter((path) => !trackedButIgnored.has(path)),
      exposed: (await index.unknownFiles()).untracked.filter(wasIgnored),
    }),
    async rewind() {
      await returnTo(repository, place);
      await staged.install();
      const left = await stashesOf(repository);
      for (const [id, message] of [...stashes].reverse()) {
        if (!left.has(id)) await repository.git(["stash", "store", "--message", message, id]);
      }
      await writeBackIgnored();
    },
    async restore(now, paths) {
      const wanted = new Set(paths);
      const entries: Entry[] = (await repository.changes(now.tree, tree)).filter(({ path }) => wanted.has(path));
      const target = await new PrivateIndex(repository, scratch).treeWith(now.tree, entries);
      await index.git(["read-tree", "--reset", "-u", "--no-recurse-submodules", target]);
    },
  };
}

async function returnTo(repository: Repository, { branch, head }: Place): Promise<void> {
  // A rebase can be stopped in a merge of its own. With --quit, neither touches a file.
  for (const _ of [1, 2]) {
    const operation = repository.operation();
    if (operation) await repository.git([operation, "--quit"]);
  }
  const now = await repository.place();
  if (now.branch === branch && now.head === head) return;
  await repository.git(["update-ref", "-m", reflogMessage, "--no-deref", branch ?? "HEAD", head]);
  if (branch) await repository.git(["symbolic-ref", "-m", reflogMessage, "HEAD", branch]);
}

/** Each stash's message by its commit, the newest first. */
async function stashesOf(repository: Repository): Promise<Map<string, string>> {
  const lines = fieldsOf(await repository.git(["stash", "list", "-z", "--format=%H %gs"]));
  return new Map(lines.map((line) => [line.slice(0, line.indexOf(" ")), line.slice(line.indexOf(" ") + 1)]));
}

const foldersOf = (path: string) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
