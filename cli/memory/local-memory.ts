import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import type { Memory } from "../../crds/memory.ts";
import { RunError } from "../../crds/verdict.ts";
import { messageOf } from "../../lib/text.ts";
import { MemoryStore, UnreadableMemory } from "../../operator/memory/store.ts";
import { OutsideFolder, StoreUnavailable } from "../../operator/store/errors.ts";
import { git } from "../../runner/project/git.ts";
import { remotesOf, remoteUrl, webUrlOf } from "../../runner/project/remotes.ts";

function memoryDir(): string {
  const chosen = process.env.XDG_DATA_HOME ?? "";
  return join(isAbsolute(chosen) ? chosen : join(homedir(), ".local/share"), "trialrun/memory");
}

/** A project's memory on this machine. All clones and worktrees of a repository share it. */
export class LocalMemory {
  /** The project's folder within the repository, with a slash at its end unless it is empty. */
  readonly folder: string;
  readonly #store = new MemoryStore(memoryDir());
  readonly #key: string;

  private constructor(repository: string, folder: string) {
    this.folder = folder;
    this.#key = folder ? `${folder} in ${repository}` : repository;
  }

  /** `dir` is known to be in a repository. */
  static async of(dir: string): Promise<LocalMemory> {
    const options = { cwd: dir };
    const [gitDir = "", folder = ""] = (await git(["rev-parse", "--git-common-dir", "--show-prefix"], options)).split(
      "\n",
    );
    const [remote] = await remotesOf(options);
    const url = remote && webUrlOf(await remoteUrl(remote, options));
    const repository = url ? url.replace(/(\.git)?\/?$/, "").toLowerCase() : await realpath(resolve(dir, gitDir));
    return new LocalMemory(repository, folder);
  }

  get path(): string {
    return this.#store.pathOf(this.#key);
  }

  read(): Promise<Memory> {
    return this.#store.read(this.#key).catch(explain);
  }

  update(change: (memory: Memory) => Memory | Promise<Memory>): Promise<Memory> {
    return this.#store.update(this.#key, change).catch(explain);
  }
}

function explain(error: unknown): never {
  if (error instanceof UnreadableMemory) throw new RunError("BadUsage", error.message);
  const isOfStore = error instanceof StoreUnavailable || error instanceof OutsideFolder;
  if (!(isOfStore || (error instanceof Error && "syscall" in error))) throw error;
  throw new RunError("BadUsage", `Memory cannot be kept in ${memoryDir()}. Check XDG_DATA_HOME: ${messageOf(error)}`);
}
