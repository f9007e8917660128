import { randomUUID } from "node:crypto";
import { rename, symlink } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { extract, type ReadEntry } from "tar";
import { placeInside } from "../../lib/inside.ts";

/**
 * A commit's files. Its links may lead anywhere, as in a checkout, so they are made last, when there is nothing left to
 * write through them. A file that cannot be written is an error: the change would be blamed for its absence.
 */
export async function unpackSource(archive: NodeJS.ReadableStream, cwd: string): Promise<void> {
  const realPaths = new Map<string, string>();
  const { links, problems } = await unpackWithoutLinks(archive, cwd, false, (entry) => {
    if (!leadsUpOnWindowsOnly(entry.path)) return true;
    if (entry.type !== "File") return false;
    const standIn = randomUUID();
    realPaths.set(standIn, entry.path);
    entry.path = standIn;
    return true;
  });
  if (problems[0]) throw new Error(`the source cannot be unpacked: ${problems[0]}`);
  for (const [standIn, path] of realPaths) await rename(join(cwd, standIn), await placeInside(cwd, path));
  for (const { path, linkpath = "" } of links) {
    // Where case does not count, two names of a commit can be one.
    await symlink(linkpath, await placeInside(cwd, path)).catch((error) => {
      if (error.code !== "EEXIST") throw error;
    });
  }
}

/** What another side's supervisor packed. Links, and whatever would be written through one, are left out. */
export async function unpackData(archive: NodeJS.ReadableStream, cwd: string): Promise<void> {
  const { problems } = await unpackWithoutLinks(archive, cwd, process.getuid?.() === 0);
  const full = problems.find((problem) => problem.startsWith("ENOSPC"));
  if (full) throw new Error(`the data cannot be unpacked: ${full}`);
}

async function unpackWithoutLinks(
  archive: NodeJS.ReadableStream,
  cwd: string,
  preserveOwner: boolean,
  takes: (entry: ReadEntry) => boolean = () => true,
) {
  const links: Pick<ReadEntry, "path" | "linkpath">[] = [];
  const problems: string[] = [];
  const unpacker = extract({
    cwd,
    preserveOwner,
    filter(path, entry) {
      if (!("type" in entry)) return true;
      if (entry.type !== "SymbolicLink") return takes(entry);
      links.push({ path, linkpath: entry.linkpath });
      return false;
    },
    onwarn: (code, message) => void (code === "TAR_ENTRY_ERROR" && problems.push(message)),
  });
  const written = new Promise((resolve) => unpacker.on("close", resolve));
  await pipeline(archive, unpacker);
  await written;
  return { links, problems };
}

/** The library refuses such a path on any system, though `..\debug.log` is a name like any other here. */
const leadsUpOnWindowsOnly = (path: string) => path.split(/[/\\]/).includes("..") && !path.split("/").includes("..");
