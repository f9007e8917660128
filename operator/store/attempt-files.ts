import type { Report } from "../../crds/report.ts";
import { type Plan, type Progress, type SideRequest, sideNameSchema } from "../../crds/run-api.ts";
import { EvidenceFolder, type EvidenceSizes } from "./evidence-folder.ts";
import type { GuardedBlobs } from "./guarded-blobs.ts";
import { JsonFile } from "./json-file.ts";
import { RunLog } from "./run-log.ts";

/** What an attempt may ask of the run API. Its tokens work only while this exists. */
export interface Grant extends Pick<Plan, "head" | "base" | "config" | "upload" | "description"> {
  repository: string;
  gatewayAddress: string;
  /** Neither commit is a fork's. */
  ownCommits?: boolean;
  allowsRoot?: boolean;
  keepsHead?: boolean;
  /** When the attempt times out. */
  deadline?: number;
}

/** For each image that an attempt was told of, by its reference: the digests of its manifest and its blobs. */
export type PinnedImages = Record<string, string[]>;

export interface StoredSide {
  name: string;
  /** Random, so that a side that is removed and asked for again gets new pods. */
  instance: string;
  request: SideRequest;
  askedAt?: number;
}

export interface Publication {
  stage: "pending" | "verdict";
  /** What else was posted with the verdict, if anything. */
  terms?: string;
  withheld?: { reason: "Superseded" | "Duplicate"; message: string };
  failure?: { message: string; willRetry: boolean };
}

/** What is known about one attempt beyond its status. Each file has one writer. */
export class AttemptFiles {
  readonly #blobs: GuardedBlobs;
  readonly #folder: string;

  // Written by the reconciler.
  readonly grant: JsonFile<Grant>;
  /** The pods that were created. One that is named here and does not exist is lost, and is never made again. */
  readonly podNames: JsonFile<string[]>;
  /** For each side whose pods are ready, by its instance: the address of each service. */
  readonly addresses: JsonFile<Record<string, Record<string, string>>>;
  /** For each dispensable side that has failed, by its instance: why. */
  readonly sideFailures: JsonFile<Record<string, string>>;
  readonly report: JsonFile<Report>;
  /** When a pod was last removed. */
  readonly removedAt: JsonFile<number>;
  /** Exists for as long as people may be let in to a kept head. */
  readonly runnerAddress: JsonFile<string>;
  /** Exists once the run has asked for its upload. */
  readonly wantedUpload: JsonFile<{ run: string; trees: NonNullable<Plan["upload"]> }>;
  /** The reproductions of what is still open on the pull request. */
  readonly earlier: JsonFile<string[]>;

  // Written by the run API.
  readonly progress: JsonFile<Progress>;
  readonly submission: JsonFile<{ report: Report; receivedAt: number }>;
  readonly evidence: EvidenceFolder;
  readonly images: JsonFile<PinnedImages>;
  /** The size of each, by its digest. */
  readonly pushedBlobs: JsonFile<Record<string, number>>;
  /** What the model has used, and what is set aside for calls under way. */
  readonly modelTokens: JsonFile<number>;
  readonly log: RunLog;

  // Written by the publisher.
  readonly publication: JsonFile<Publication>;

  constructor(blobs: GuardedBlobs, folder: string, evidenceSizes: EvidenceSizes) {
    this.#blobs = blobs;
    this.#folder = folder;
    this.grant = this.#file("grant.json");
    this.podNames = this.#file("pod-names.json");
    this.addresses = this.#file("addresses.json");
    this.sideFailures = this.#file("side-failures.json");
    this.report = this.#file("report.json");
    this.removedAt = this.#file("removed-at.json");
    this.runnerAddress = this.#file("runner-address.json");
    this.wantedUpload = this.#file("wanted-upload.json");
    this.earlier = this.#file("earlier.json");
    this.images = this.#file("images.json");
    this.pushedBlobs = this.#file("pushed-blobs.json");
    this.modelTokens = this.#file("model-tokens.json");
    this.log = new RunLog(blobs, folder);
    this.progress = this.#file("progress.json");
    this.submission = this.#file("submission.json");
    this.evidence = new EvidenceFolder(blobs, folder, evidenceSizes);
    this.publication = this.#file("publication.json");
  }

  /** Only this makes folders, so a late write cannot bring back an attempt that was removed. */
  async create(): Promise<void> {
    for (const name of ["sides", "evidence"]) await this.#blobs.makeFolder(`${this.#folder}/${name}`);
  }

  /** Written by the run API. */
  side(name: string): JsonFile<StoredSide> {
    return this.#file(`sides/${sideNameSchema.parse(name)}`);
  }

  async sides(): Promise<StoredSide[]> {
    const names = await this.#blobs.names(`${this.#folder}/sides`);
    return (await Promise.all(names.map((name) => this.side(name).read()))).filter((side) => side !== undefined);
  }

  /** Looks now and after each write to the JSON files, until it finds something or `limitMs` have passed. */
  async waitFor<T>(look: () => Promise<T | undefined>, limitMs: number): Promise<T | undefined> {
    const timeIsUp = AbortSignal.timeout(limitMs);
    const writes = this.#blobs.stateWrites(this.#folder, timeIsUp);
    try {
      while (true) {
        const found = await look();
        if (found !== undefined || timeIsUp.aborted) return found;
        await writes.next().catch(() => {});
      }
    } finally {
      await writes.return?.();
    }
  }

  /** For an attempt that has finished. Its report and its publication stay. */
  async expire(): Promise<void> {
    // With a grant and no submission, its tokens would work again.
    await this.grant.remove();
    await this.submission.remove();
    await this.log.remove();
    await this.evidence.expire();
  }

  #file<T>(name: string): JsonFile<T> {
    return new JsonFile(this.#blobs, `${this.#folder}/${name}`, { within: this.#folder });
  }
}
