import { posix } from "node:path";
import type { Impact } from "../../crds/report.ts";
import { messageOf, shorten } from "../../lib/text.ts";
import type { Blob } from "../project/blobs.ts";
import type { Source } from "../project/source.ts";
import { decodeText, isText } from "../project/texts.ts";
import { kindOf } from "../reach/change/file-kind.ts";
import { type CachePlace, ReadingCache } from "./cache.ts";
import type { Unit } from "./facts.ts";
import { dialectOf } from "./read/dialects.ts";
import { type Reading, readSource } from "./read/read.ts";
import { foldersAbove } from "./resolve/node-modules.ts";

/** The files of one commit. */
export interface Project {
  units: Map<string, Unit>;
  /** The texts of the files that say where modules and programs are. */
  manifests: Map<string, string>;
  skipped: Impact["skipped"];
}

export type Files = Pick<Source, "blobs" | "contents">;

export interface LibraryOptions {
  cache?: CachePlace;
  /** How much source of one commit is read. */
  maxBytes?: number;
  /** Paths around which files are read first, where there is not room for all. */
  near?: string[];
}

const maxFileBytes = 512 * 1024;

const dependencies = /(^|\/)(node_modules|vendor|bower_components|\.yarn|\.?venv|site-packages)\//;
const generated =
  /[.-]min\.js$|\.bundle\.js$|\.pb(\.gw)?\.go$|_pb2(_grpc)?\.py$|\.(generated|gen)\.\w+$|(^|\/)(__generated__|\.next|\.nuxt)\//;
const manifest = /(^|\/)(package\.json|[jt]sconfig[\w.-]*\.json|go\.mod|pyproject\.toml)$/;

/** Reads the files of commits. What two of them share is read once. */
export class Library {
  readonly #known = new Map<string, Reading>();
  readonly #cache?: ReadingCache;
  readonly #options: LibraryOptions;
  /** How many files had to be parsed. */
  parsed = 0;

  constructor(options: LibraryOptions = {}) {
    this.#cache = options.cache && new ReadingCache(options.cache);
    this.#options = options;
  }

  async open(source: Files): Promise<Project> {
    const blobs = (await source.blobs()).filter(({ path }) => !dependencies.test(path));
    const project: Project = { units: new Map(), manifests: new Map(), skipped: [] };
    const code = blobs.filter(({ path }) => dialectOf(path));
    const refusals = refuse(code, this.#options);
    await this.#read(
      source,
      code.filter((blob) => !refusals.has(blob)),
    );
    for (const blob of code) {
      const reading = refusals.get(blob) ?? this.#known.get(placeOf(blob)) ?? { reason: "it could not be read" };
      if ("reason" in reading) project.skipped.push({ path: blob.path, reason: reading.reason });
      else project.units.set(blob.path, Object.assign(reading, { path: blob.path }));
    }
    const manifests = blobs.filter(({ path, size }) => manifest.test(path) && size <= maxFileBytes);
    for await (const [{ path }, bytes] of source.contents(manifests)) project.manifests.set(path, decodeText(bytes));
    return project;
  }

  async #read(source: Files, blobs: Blob[]): Promise<void> {
    const missing: Blob[] = [];
    for (const blob of blobs.filter((one) => !this.#known.has(placeOf(one)))) {
      const cached = this.#cache?.get(keyOf(blob));
      if (cached) this.#known.set(placeOf(blob), cached);
      else missing.push(blob);
    }
    for await (const [blob, bytes] of source.contents(missing)) {
      const reading = await readingOf(blob, bytes);
      this.parsed += 1;
      this.#known.set(placeOf(blob), reading);
      // A failure may be the machine's, as when parsing takes too long.
      if (!("reason" in reading)) this.#cache?.set(keyOf(blob), reading);
    }
    if (missing.length > 0) this.#cache?.prune();
  }
}

/** One odd file must not cost the others. */
async function readingOf({ path }: Blob, bytes: Buffer): Promise<Reading> {
  const dialect = dialectOf(path);
  if (!dialect || !isText(bytes)) return { reason: "it is not text" };
  return readSource(decodeText(bytes), dialect).catch((error) => ({
    reason: `reading it failed: ${shorten(messageOf(error), 200)}`,
  }));
}

const placeOf = ({ id, path }: Blob) => `${id} ${path}`;
const keyOf = ({ id, path }: Blob) => id + posix.extname(path);

/** The files that are not even read. */
function refuse(blobs: Blob[], { maxBytes = Number.POSITIVE_INFINITY, near = [] }: LibraryOptions): Map<Blob, Reading> {
  const around = new Set(near.flatMap(foldersAbove));
  const worthOf = ({ path }: Blob) =>
    kindOf(path) === "inert" ? -1 : foldersAbove(path).filter((folder) => around.has(folder)).length;
  const ranked = blobs.map((blob) => ({ blob, worth: worthOf(blob) })).sort((a, b) => b.worth - a.worth);
  const refusals = new Map<Blob, Reading>();
  let total = 0;
  for (const { blob } of ranked) {
    if (generated.test(blob.path)) refusals.set(blob, { reason: "it is generated" });
    else if (blob.size > maxFileBytes) refusals.set(blob, { reason: `it is larger than ${maxFileBytes / 1024} KiB` });
    else if (total + blob.size <= maxBytes) total += blob.size;
    else refusals.set(blob, { reason: `there is memory for only ${Math.round(maxBytes / 2 ** 20)} MiB of source` });
  }
  return refusals;
}
