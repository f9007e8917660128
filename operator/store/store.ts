import { randomBytes } from "node:crypto";
import type { Readable } from "node:stream";
import type { RunSpec } from "../../crds/pull-request-run.ts";
import type { Logger } from "../../lib/log.ts";
import { MemoryStore } from "../memory/store.ts";
import type { AttemptId } from "../run/attempt-id.ts";
import { AttemptFiles } from "./attempt-files.ts";
import type { Backend } from "./blobs.ts";
import { newEvidenceSizes } from "./evidence-folder.ts";
import { GuardedBlobs } from "./guarded-blobs.ts";
import { JsonFile } from "./json-file.ts";
import { Records, type ThreadRecord, type WatchRecord } from "./pull-records.ts";
import { Room } from "./room.ts";
import { VolumeBlobs } from "./volume-blobs.ts";

export const signingKeyName = "signing-key";

export interface Upload {
  exists(): Promise<boolean>;
  open(): Promise<Readable | undefined>;
  write(content: AsyncIterable<Uint8Array>): Promise<void>;
}

/**
 * The operator's volume or bucket: `signing-key`, `memory/`, `audit/`, records of pull requests in `threads/` and
 * `watched/`, and in `runs/UID` a run's uploads, its description and a folder for its latest attempt.
 */
export class Store {
  readonly blobs: GuardedBlobs;
  readonly room: Room;
  readonly threads: Records<ThreadRecord>;
  readonly watched: Records<WatchRecord>;
  readonly memory: MemoryStore;
  readonly #evidenceSizes = newEvidenceSizes();

  /** A string is a volume's folder. */
  constructor(place: string | Backend, { room = new Room(), log }: { room?: Room; log?: Logger } = {}) {
    this.room = room;
    this.blobs = new GuardedBlobs(typeof place === "string" ? new VolumeBlobs(place) : place, room, log);
    this.threads = new Records(this.blobs, "threads");
    this.watched = new Records(this.blobs, "watched");
    this.memory = new MemoryStore(this.blobs);
  }

  async signingKey(): Promise<Uint8Array> {
    const stored = await this.blobs.read(signingKeyName);
    if (stored) return stored;
    const key = randomBytes(32);
    await this.blobs.put(signingKeyName, key);
    return key;
  }

  attempt({ uid, attempt }: AttemptId): AttemptFiles {
    return new AttemptFiles(this.blobs, `${runFolder(uid)}/${attempt}`, this.#evidenceSizes);
  }

  /** Beside the attempts, since one that starts again needs it too. */
  upload(uid: string, { headTree, baseTree }: NonNullable<RunSpec["upload"]>): Upload {
    const within = runFolder(uid);
    const key = `${within}/${headTree}-${baseTree}.pack`;
    return {
      exists: async () => (await this.blobs.sizeOf(key)) !== undefined,
      open: () => this.blobs.open(key),
      write: (content) => this.blobs.putBulk(key, content, { within }),
    };
  }

  /** Pinned with the commits, which an attempt that starts again keeps. */
  description(uid: string): JsonFile<string> {
    return new JsonFile(this.blobs, `${runFolder(uid)}/description.json`, { within: runFolder(uid) });
  }

  async removeEarlierAttempts({ uid, attempt }: AttemptId): Promise<void> {
    for (const name of await this.blobs.names(runFolder(uid))) {
      if (Number(name) < attempt) await this.blobs.removeFolder(`${runFolder(uid)}/${name}`);
    }
  }

  async removeUploads(uid: string): Promise<void> {
    for (const name of await this.blobs.names(runFolder(uid))) {
      if (name.endsWith(".pack")) await this.blobs.remove(`${runFolder(uid)}/${name}`);
    }
  }

  removeRun(uid: string): Promise<void> {
    return this.blobs.removeFolder(runFolder(uid));
  }
}

export const isUid = (name: string): boolean => /^[\w-]+$/.test(name);

export function runFolder(uid: string): string {
  if (!isUid(uid)) throw new Error(`"${uid}" is not a uid`);
  return `runs/${uid}`;
}
