import { randomBytes } from "node:crypto";
import { mkdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import type { RunSpec } from "../../crds/pull-request-run.ts";
import type { AttemptId } from "../attempt-id.ts";
import { MemoryStore } from "../memory/store.ts";
import { AttemptFiles } from "./attempt-files.ts";
import type { Blobs } from "./blobs.ts";
import { ifMissing, JsonFile, namesIn, writeAtomically } from "./files.ts";
import { Records, type ThreadRecord, type WatchRecord } from "./pull-records.ts";
import { VolumeBlobs } from "./volume-blobs.ts";

/**
 * The operator's volume: `signing-key`, `cache/`, `memory/`, records of pull requests in `threads/` and `watched/`, and
 * in `runs/UID` a run's uploads, its description and a folder for its latest attempt.
 */
export class Store {
  readonly blobs: Blobs;
  readonly threads: Records<ThreadRecord>;
  readonly watched: Records<WatchRecord>;
  readonly memory: MemoryStore;
  readonly #dir: string;

  constructor(dir: string) {
    this.#dir = dir;
    this.blobs = new VolumeBlobs(dir);
    this.threads = new Records(join(dir, "threads"));
    this.watched = new Records(join(dir, "watched"));
    this.memory = new MemoryStore(join(dir, "memory"));
  }

  async signingKey(): Promise<Uint8Array> {
    const path = join(this.#dir, "signing-key");
    const stored = await readFile(path).catch(ifMissing(undefined));
    if (stored) return stored;
    const key = randomBytes(32);
    await mkdir(this.#dir, { recursive: true });
    await writeAtomically(path, key);
    return key;
  }

  attempt({ uid, attempt }: AttemptId): AttemptFiles {
    return new AttemptFiles(join(this.#runDir(uid), String(attempt)));
  }

  /** Beside the attempts, since one that starts again needs it too. */
  uploadPath(uid: string, { headTree, baseTree }: NonNullable<RunSpec["upload"]>): string {
    return join(this.#runDir(uid), `${headTree}-${baseTree}.pack`);
  }

  /** Pinned with the commits, which an attempt that starts again keeps. */
  description(uid: string): JsonFile<string> {
    return new JsonFile(join(this.#runDir(uid), "description.json"));
  }

  async removeEarlierAttempts({ uid, attempt }: AttemptId): Promise<void> {
    for (const name of await namesIn(this.#runDir(uid))) {
      if (Number(name) < attempt) await removeFolder(join(this.#runDir(uid), name));
    }
  }

  removeRun(uid: string): Promise<void> {
    return removeFolder(this.#runDir(uid));
  }

  #runDir(uid: string): string {
    if (!/^[\w-]+$/.test(uid)) throw new Error(`"${uid}" is not a uid`);
    return join(this.#dir, "runs", uid);
  }
}

const removeFolder = (dir: string) => rm(dir, { recursive: true, force: true, maxRetries: 3 });
