import { randomUUID } from "node:crypto";
import { appendFile, mkdir, writeFile } from "node:fs/promises";
import { join, posix } from "node:path";
import type { Readable } from "node:stream";
import type { Commit } from "../../crds/report.ts";
import { type Blob, listBlobs, readBlobs } from "./blobs.ts";
import { type FileChange, listChanges, unifiedDiff } from "./changes.ts";
import { type GitOptions, git, gitBytes, gitOrNothing, gitStream } from "./git.ts";
import { readTexts } from "./texts.ts";
import { checkTree } from "./tree-limits.ts";

export interface SourceFile {
  /** Git's id of its content. */
  id: string;
  size: number;
  read(): Promise<Buffer>;
}

/** The files of one side. */
export interface Source {
  commit: Commit;
  /** Equal for equal content. */
  tree: string;
  /** The folder of the repository that holds `tree`. */
  objectStore: string;
  /** Follows a symbolic link that stays inside the project. */
  file(path: string): Promise<SourceFile | undefined>;
  /** Git's id of a file or a folder, which is equal for equal content. */
  idOf(path: string): Promise<string | undefined>;
  /** The path of each file, with git's id of its content. */
  blobIds(): Promise<Map<string, string>>;
  blobs(): Promise<Blob[]>;
  contents(blobs: Blob[]): AsyncIterable<[Blob, Buffer]>;
  /** The text files that people wrote, by path, up to a limit. Dependencies, lockfiles and bundles are left out. */
  texts(): Promise<Map<string, string>>;
  /** `base` is of the same repository. */
  changesSince(base: Source): Promise<FileChange[]>;
  diffSince(base: Source, maxBytes: number): Promise<string>;
  tarball(): Readable;
  /** A copy in which files that it has hold other text. */
  withFiles(files: Map<string, string>): Promise<Source>;
}

export interface Sources {
  head: Source;
  base: Source;
}

const symbolicLink = "120000";
const maxLinks = 8;
const alternates = "objects/info/alternates";

export const storeOptions = (dir: string): GitOptions => ({
  cwd: dir,
  env: { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" },
});

/** A bare repository of our own, which no setting of the user and no attribute of the branch can steer. */
export class ObjectStore {
  readonly dir: string;
  readonly options: GitOptions;

  private constructor(dir: string, signal: AbortSignal) {
    this.dir = dir;
    this.options = { ...storeOptions(dir), signal };
  }

  static async create(dir: string, signal: AbortSignal, objectFormat = "sha1"): Promise<ObjectStore> {
    await mkdir(join(dir, "info"), { recursive: true });
    const store = new ObjectStore(dir, signal);
    await git(["init", "--quiet", "--bare", "--template=", `--object-format=${objectFormat}`], store.options);
    await writeFile(join(dir, "info/attributes"), "* -export-ignore -export-subst\n");
    return store;
  }

  /** Makes another repository's objects readable here. */
  borrow(objects: string): Promise<void> {
    return appendFile(join(this.dir, alternates), `${objects}\n`);
  }

  stopBorrowing(): Promise<void> {
    return writeFile(join(this.dir, alternates), "");
  }

  /** Nothing when `folder` is not in that tree. */
  async source(commit: Commit, treeish: string, folder = ""): Promise<Source | undefined> {
    const tree = await gitOrNothing(["rev-parse", "--verify", "--quiet", `${treeish}:${folder}`], this.options);
    return tree ? this.sourceOf(commit, tree) : undefined;
  }

  async sourceOf(commit: Commit, tree: string): Promise<Source> {
    await checkTree(tree, commit.label ?? commit.sha, this.options);
    let texts: Promise<Map<string, string>> | undefined;
    // The graph, reach and the explorers each ask.
    const changes = new Map<string, Promise<FileChange[]>>();
    return {
      commit,
      tree,
      objectStore: this.dir,
      file: (path) => this.#file(tree, path, maxLinks),
      idOf: (path) => gitOrNothing(["rev-parse", "--verify", "--quiet", `${tree}:${path}`], this.options),
      blobIds: () => this.#blobIds(tree),
      blobs: () => listBlobs(tree, this.options),
      contents: (blobs) => readBlobs(blobs, this.options),
      texts: () => {
        texts ??= readTexts(tree, this.options);
        return texts;
      },
      changesSince: async (base) => {
        const listed = changes.get(base.tree) ?? listChanges({ base: base.tree, head: tree }, this.options);
        changes.set(base.tree, listed);
        return [...(await listed)];
      },
      diffSince: (base, maxBytes) => unifiedDiff({ base: base.tree, head: tree }, maxBytes, this.options),
      // The prefix gives even an empty tree one entry, without which it is no archive.
      tarball: () => gitStream(["archive", "--format=tar", "--prefix=./", tree], this.options),
      withFiles: async (files) => this.sourceOf(commit, await this.#rewritten(tree, files)),
    };
  }

  async #rewritten(tree: string, files: Map<string, string>): Promise<string> {
    const index = join(this.dir, `index-${randomUUID()}`);
    const options = { ...this.options, env: { ...this.options.env, GIT_INDEX_FILE: index } };
    await git(["read-tree", tree], options);
    for (const [path, text] of files) {
      const [mode = ""] = (await git(["--literal-pathspecs", "ls-tree", tree, "--", path], options)).split(" ");
      const id = (await gitBytes(["hash-object", "-w", "--stdin"], options, text)).toString().trim();
      await git(["update-index", "--cacheinfo", mode, id, path], options);
    }
    return git(["write-tree"], options);
  }

  async #blobIds(tree: string): Promise<Map<string, string>> {
    const listing = await git(["ls-tree", "-r", "-z", tree], this.options);
    return new Map([...listing.matchAll(/\d+ blob (\w+)\t([^\0]+)\0/g)].map(([, id = "", path = ""]) => [path, id]));
  }

  async #file(tree: string, path: string, linksLeft: number): Promise<SourceFile | undefined> {
    const listing = await gitOrNothing(["--literal-pathspecs", "ls-tree", "--long", tree, "--", path], this.options);
    const [mode, type, id = "", size] = listing?.split(/\s+/) ?? [];
    if (type !== "blob") return undefined;
    const read = () => gitBytes(["cat-file", "blob", id], this.options);
    if (mode !== symbolicLink) return { id, size: Number(size), read };
    if (linksLeft === 0 || Number(size) > 4096) return undefined;
    const target = (await read()).toString();
    return posix.isAbsolute(target)
      ? undefined
      : this.#file(tree, posix.join(posix.dirname(path), target), linksLeft - 1);
  }
}
