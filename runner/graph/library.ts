import { availableParallelism } from "node:os";
import { posix } from "node:path";
import type { Impact } from "../../crds/report.ts";
import { messageOf, shorten } from "../../lib/text.ts";
import type { Blob } from "../project/blobs.ts";
import type { Source } from "../project/source.ts";
import { decodeText, isText } from "../project/texts.ts";
import { kindOf } from "../reach/change/file-kind.ts";
import { Cache, type CachePlace } from "./cache.ts";
import { codeOf, type Unit } from "./facts.ts";
import { dialectOf } from "./read/dialects.ts";
import type { ParseFlat } from "./read/parser.ts";
import { ParserThread } from "./read/parser-thread.ts";
import { type Reading, readSource } from "./read/read.ts";
import { foldersAbove } from "./resolve/node-modules.ts";

/** The files of one commit. */
export interface Project {
  /** Of those that have facts. */
  paths: string[];
  unitAt(path: string): Unit;
  /** The texts of the files that say where modules and programs are. */
  manifests: Map<string, string>;
  skipped: Impact["skipped"];
  /** A file was skipped that another try may read. */
  hadMishap: boolean;
}

/** The files of one commit that matter, before any is read. */
export interface Listing {
  code: Blob[];
  /** The code that will not be read. */
  refusals: Map<Blob, Reading>;
  manifests: Blob[];
}

/** What an earlier run read of a listing with the same paths. */
export interface Seen {
  blobIds: string[];
  skipped: Project["skipped"];
}

/** The cache no longer has a file that was seen. */
export class Forgotten extends Error {}

export type Files = Pick<Source, "blobs" | "contents">;

export interface LibraryOptions {
  cache?: CachePlace;
  /** How much source of one commit is read. */
  maxBytes?: number;
  /** Paths around which files are read first, where there is not room for all. */
  near?: string[];
  /** For a `ParserThread`. Without it, all is parsed on this thread. */
  parserProgram?: URL;
}

const maxFileBytes = 512 * 1024;

const dependencies = /(^|\/)(node_modules|vendor|bower_components|\.yarn|\.?venv|site-packages)\//;
const generated =
  /[.-]min\.js$|\.bundle\.js$|\.pb(\.gw)?\.go$|_pb2(_grpc)?\.py$|\.(generated|gen)\.\w+$|(^|\/)(__generated__|\.next|\.nuxt)\//;
const manifest = /(^|\/)(package\.json|[jt]sconfig[\w.-]*\.json|go\.mod|pyproject\.toml)$/;

/** Below this, a second thread takes longer to start than it saves. */
const minBytesForThread = 512 * 1024;
/** How many files are read at once, so that the parser's thread always has the next. */
const filesAtOnce = 32;

/** Reads the files of commits. What two of them share is read once. */
export class Library {
  readonly #known = new Map<string, Reading>();
  readonly #cache?: Cache<Reading>;
  readonly options: LibraryOptions;
  /** How many files had to be parsed. */
  parsed = 0;

  constructor(options: LibraryOptions = {}) {
    this.#cache = options.cache && new Cache(options.cache);
    this.options = options;
  }

  async list(source: Files): Promise<Listing> {
    const blobs = (await source.blobs()).filter(({ path }) => !dependencies.test(path));
    const code = blobs.filter(({ path }) => dialectOf(path));
    const manifests = blobs.filter(({ path, size }) => manifest.test(path) && size <= maxFileBytes);
    return { code, refusals: refuse(code, this.options), manifests };
  }

  /** The files that are as they were `seen` are left in the cache until they are asked for. */
  async open(source: Files, listing?: Listing, seen?: Seen): Promise<Project> {
    const { code, refusals, manifests } = listing ?? (await this.list(source));
    const fresh = new Set(code.filter((blob, index) => !refusals.has(blob) && blob.id !== seen?.blobIds[index]));
    await this.#read(source, [...fresh]);
    const skippedBefore = new Map(seen?.skipped.map(({ path, reason }) => [path, { reason }]));
    const readable = new Map<string, Blob>();
    const skipped: Project["skipped"] = [];
    let hadMishap = false;
    for (const blob of code) {
      const reading: Reading | undefined = fresh.has(blob)
        ? this.#recall(blob)
        : (refusals.get(blob) ?? skippedBefore.get(blob.path));
      if (reading && "reason" in reading) {
        skipped.push({ path: blob.path, reason: reading.reason });
        if (reading.isMishap) hadMishap = true;
      } else readable.set(blob.path, blob);
    }
    const texts = new Map<string, string>();
    for await (const [{ path }, bytes] of source.contents(manifests)) texts.set(path, decodeText(bytes));
    const unitAt = (path: string) => this.#unitOf(readable.get(path) as Blob);
    return { paths: [...readable.keys()], unitAt, manifests: texts, skipped, hadMishap };
  }

  #unitOf(blob: Blob): Unit {
    const reading = this.#recall(blob);
    if (!reading || "reason" in reading) throw new Forgotten(`The cache has lost ${blob.path}.`);
    for (const unit of codeOf(reading)) unit.path = blob.path;
    return reading;
  }

  /** What this run or an earlier one has read of a blob. */
  #recall(blob: Blob): Reading | undefined {
    const reading = this.#known.get(placeOf(blob)) ?? this.#cache?.get(keyOf(blob));
    if (reading) this.#known.set(placeOf(blob), reading);
    return reading;
  }

  /** Parses those that cannot be recalled. */
  async #read(source: Files, blobs: Blob[]): Promise<void> {
    const missing = blobs.filter((blob) => !this.#recall(blob));
    if (missing.length === 0) return;
    const { parserProgram } = this.options;
    const isMuch = missing.reduce((sum, { size }) => sum + size, 0) >= minBytesForThread;
    const thread = parserProgram && isMuch && availableParallelism() > 1 ? new ParserThread(parserProgram) : undefined;
    const contents = source.contents(missing)[Symbol.asyncIterator]();
    const readOn = async () => {
      for (let next = await contents.next(); !next.done; next = await contents.next()) {
        const [blob, bytes] = next.value;
        this.#keep(blob, await readingOf(blob, bytes, thread?.parse));
      }
    };
    await Promise.all(Array.from({ length: thread ? filesAtOnce : 1 }, readOn)).finally(() => thread?.stop());
    this.#cache?.prune();
  }

  #keep(blob: Blob, reading: Reading): void {
    this.parsed += 1;
    this.#known.set(placeOf(blob), reading);
    if (!("isMishap" in reading)) this.#cache?.set(keyOf(blob), reading);
  }
}

/** One odd file must not cost the others. */
async function readingOf({ path }: Blob, bytes: Buffer, parseFlat?: ParseFlat): Promise<Reading> {
  const dialect = dialectOf(path);
  if (!dialect || !isText(bytes)) return { reason: "it is not text" };
  return readSource(decodeText(bytes), dialect, parseFlat).catch((error) => ({
    reason: `reading it failed: ${shorten(messageOf(error), 200)}`,
    isMishap: true,
  }));
}

const placeOf = ({ id, path }: Blob) => `${id} ${path}`;
const keyOf = ({ id, path }: Blob) => id + posix.extname(path);

/** The files that are not even read. */
function refuse(blobs: Blob[], { maxBytes = Number.POSITIVE_INFINITY, near = [] }: LibraryOptions): Map<Blob, Reading> {
  const around = new Set(near.flatMap(foldersAbove));
  const worthOf = ({ path }: Blob) =>
    kindOf(path) === "inert" ? -1 : foldersAbove(path).filter((folder) => around.has(folder)).length;
  const isRoomy = blobs.reduce((sum, { size }) => sum + size, 0) <= maxBytes;
  const ranked = blobs.map((blob) => ({ blob, worth: isRoomy ? 0 : worthOf(blob) })).sort((a, b) => b.worth - a.worth);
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
