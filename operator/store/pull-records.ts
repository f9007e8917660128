import type { Dismissal } from "../../crds/pull-request-run.ts";
import type { Known } from "../../report/markdown/history.ts";
import type { Subject } from "../memory/feedback/subject.ts";
import type { GuardedBlobs } from "./guarded-blobs.ts";
import { JsonFile, jsonNameFor } from "./json-file.ts";

/** One comment and one check of a pull request. Several runs may have something to say there. */
export interface Thread {
  repository: string;
  number: number;
  name: "trialrun" | "trialrun/custom";
}

/** What a thread has been told. Written by the publisher. */
export interface ThreadRecord {
  thread: Thread;
  /** The run that spoke last. */
  speaker?: { key: string; uid: string };
  /** A commit whose check may still say that it is running. */
  openSha?: string;
  /** A deployment may still be active. */
  isDeployed?: boolean;
  findings: (Known & { reproduction?: string })[];
  /** The findings and notes that can be dismissed. */
  subjects?: Subject[];
  /** The last attempt that memory was told of. */
  remembered?: string;
  /** Where an attempt's screenshots are on the evidence branch. */
  images?: { attempt: string; urls: Record<string, string> };
}

/** What a WatchedRepository has seen of a pull request, and what people have asked for there. Written by the watcher. */
export interface WatchRecord {
  /** The run that this holds for. */
  run: { key: string; repository: string };
  advisory?: boolean;
  /** By a command. */
  dismissed: Dismissal[];
  /** By a reply or a reaction, as memory has it. */
  turnedDown?: Dismissal[];
  /** Commands count when they are later than both. */
  seen: { since: string; commentId: number };
  /** A fork's commit that waits. It `hasMoved` when it took the place of another that was waiting. */
  asked?: { sha: string; hasMoved: boolean };
  approvedSha?: string;
  /** Somebody asked for this commit, so filters do not apply. */
  forcedSha?: string;
  /** A value for the rerun annotation that the run has yet to get. */
  rerun?: string;
  keep?: { sha: string; keepFor: string };
  /** The head and base for which no run is wanted any more. */
  retired?: string;
  /** Listing a large change takes 30 requests, so the answer is kept. */
  paths?: { asked: string; match: boolean };
  closedAt?: number;
}

/** Small files that outlive runs, each under a key of any length. */
export class Records<T> {
  readonly #blobs: GuardedBlobs;
  readonly #folder: string;

  constructor(blobs: GuardedBlobs, folder: string) {
    this.#blobs = blobs;
    this.#folder = folder;
  }

  read(key: string): Promise<T | undefined> {
    return this.#file(key).read();
  }

  write(key: string, record: T): Promise<void> {
    return this.#file(key).write(record);
  }

  /** Shows each record with the time of its last write, and removes those that `isOver`. */
  async sweep(isOver: (record: T, writtenAt: number) => boolean): Promise<void> {
    for await (const { key, writtenAt } of this.#blobs.list(this.#folder)) {
      const file = new JsonFile<T>(this.#blobs, key);
      const record = await file.read();
      if (record && isOver(record, writtenAt)) await file.remove();
    }
  }

  #file(key: string): JsonFile<T> {
    return new JsonFile(this.#blobs, `${this.#folder}/${jsonNameFor(key)}`);
  }
}

/** How long a record outlasts the last news of its pull request. */
export const recordLifeMs = 90 * 24 * 3_600_000;
