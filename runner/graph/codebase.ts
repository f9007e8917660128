import { createHash } from "node:crypto";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Cache } from "./cache.ts";
import { type Files, Forgotten, type Library, type Listing, type Seen } from "./library.ts";
import { type Linked, type LinkNotes, link } from "./link/link.ts";
import type { Service } from "./services.ts";

export interface Codebase {
  files: Files;
  services: Service[];
}

interface Kept extends Seen {
  notes: LinkNotes;
}

const maxKept = 8;
/** While less is relinked, that is quicker than to write the notes anew. */
const minShareToKeep = 0.02;

const digestOf = (value: unknown) => createHash("sha256").update(JSON.stringify(value)).digest("hex");

/** Starts from the notes of an earlier run where there are any, and leaves its own. */
export async function linkCodebase({ files, services }: Codebase, library: Library): Promise<Linked> {
  const listing = await library.list(files);
  const linkAll = async () => {
    const project = await library.open(files, listing);
    return { project, linked: link(project, services) };
  };
  const { cache } = library.options;
  if (!cache) return (await linkAll()).linked;

  async function relink(kept: Kept) {
    const project = await library.open(files, listing, kept);
    if (!isDeepStrictEqual(project.skipped, kept.skipped)) return undefined;
    const edited = listing.code.filter(({ id }, index) => id !== kept.blobIds[index]).map(({ path }) => path);
    try {
      return { project, linked: link(project, services, { notes: kept.notes, edited }) };
    } catch (error) {
      if (error instanceof Forgotten) return undefined;
      throw error;
    }
  }

  const shelf = new Cache<Kept>({ ...cache, dir: join(cache.dir, "linked") });
  const blobIds = listing.code.map(({ id }) => id);
  const setting = digestOf(settingOf(listing, services));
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
const settingOf = ({ code, refusals, manifests }: Listing, services: Service[]) => ({
  code: code.map((blob) => [blob.path, refusals.get(blob)]),
  manifests,
  services,
});
