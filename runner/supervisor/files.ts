import { constants } from "node:fs";
import { open, readdir, realpath } from "node:fs/promises";
import { join, sep } from "node:path";

const unsearchedFolders = new Set(["node_modules", ".git", ".venv", "venv"]);
const maxSearchedFolders = 5000;
const maxFound = 20;

/** Null unless it is a regular file of at most `maxBytes`, inside one of `roots` once links are followed. */
export async function readBounded(path: string, roots: string[], maxBytes: number): Promise<Buffer | null> {
  try {
    const real = await realpath(path);
    const realRoots = await Promise.all(roots.map((root) => realpath(root)));
    if (!realRoots.some((root) => real.startsWith(root + sep))) return null;
    // Opening a named pipe would otherwise wait for a writer.
    const file = await open(real, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const stats = await file.stat();
      if (!stats.isFile() || stats.size > maxBytes) return null;
      const { buffer, bytesRead } = await file.read(Buffer.alloc(stats.size), 0, stats.size, 0);
      return buffer.subarray(0, bytesRead);
    } finally {
      await file.close();
    }
  } catch {
    return null;
  }
}

/** The files of this name outside dependencies, the shallowest first. */
export async function findByName(root: string, name: string): Promise<string[]> {
  const folders = [root];
  const found: string[] = [];
  for (const folder of folders) {
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      const path = join(folder, entry.name);
      if (entry.isFile() && entry.name === name) found.push(path);
      if (entry.isDirectory() && !unsearchedFolders.has(entry.name) && folders.length < maxSearchedFolders) {
        folders.push(path);
      }
    }
  }
  return found.slice(0, maxFound);
}
