import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Cache, digestOf } from "./cache.ts";
import { type Files, Forgotten, type Library, type Listing, type Project, type Seen } from "./library.ts";
import { beginLink, type Earlier, type Linked, type LinkNotes } from "./link/link.ts";
import type { Service } from "./services.ts";

export type Later<T> = T | Promise<T>;

export interface Codebase {
  files: Files;
  services: Later<Service[]>;
}

interface Kept extends Seen {
  notes: LinkNotes;
}

const maxKept = 8;
/** While less is relinked, that is quicker than to write the notes anew. */
const minShareToKeep = 0.02;

/** Starts from the notes of an earlier run where there are any, and leaves its own. */
export async function linkCodebase({ files, services }: Codebase, library: Library): Promise<Linked> {
  const listing = await library.list(files);
  const blobIds = listing.code.map(({ id }) => id);

  async function linkProject(project: Project, earlier?: Earlier) {
    const finish = beginLink(project, earlier);
    return { project, linked: finish(await services) };
  }
  const linkAll = async () => linkProject(await library.open(files, listing));

  /** Nothing if the notes are of no use. */
  async function relink(kept: Kept) {
    const project = await library.open(files, listing, kept);
    if (!isDeepStrictEqual(project.skipped, kept.skipped)) return undefined;
    const edited = listing.code.filter(({ id }, index) => id !== kept.blobIds[index]).map(({ path }) => path);
    return linkProject(project, { notes: kept.notes, edited }).catch((error) =>
      error instanceof Forgotten ? undefined : Promise.reject(error),
    );
  }

  const { cache } = library.options;
  if (!cache) return (await linkAll()).linked;
  const shelf = new Cache<Kept>({ ...cache, dir: join(cache.dir, "linked") });
  const setting = digestOf(settingOf(listing));
  const key = `${setting}-${digestOf(blobIds)}`;
  const kept = shelf.get(key) ?? shelf.get(shelf.keys().find((one) => one.startsWith(setting)) ?? key);
  const { project, linked } = (kept && (await relink(kept))) ?? (await linkAll());
  if (!project.hadMishap && linked.relinked.size > minShareToKeep * project.paths.length) {
    shelf.set(key, { blobIds, skipped: project.skipped, notes: linked.notes });
    for (const old of shelf.keys().slice(maxKept)) shelf.delete(old);
  }
  return linked;
}

/** What linking takes as given, and so does not note. */
const settingOf = ({ code, refusals, manifests }: Listing) => ({
  code: code.map((blob) => [blob.path, refusals.get(blob)]),
  manifests,
});
