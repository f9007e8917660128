import { constants } from "node:fs";
import { lstat, mkdir, open, readdir, realpath, rm, writeFile } from "node:fs/promises";
import { join, sep } from "node:path";
import { create } from "tar";
import type { LaidFile } from "./protocol.ts";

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

/** Just these paths as a compressed archive, which is empty when there are none. Null when it is over `maxBytes`. */
export async function packBounded(cwd: string, paths: string[], maxBytes: number): Promise<Buffer | null> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of paths.length > 0 ? create({ cwd, gzip: { level: 1 }, noDirRecurse: true }, paths) : []) {
    size += chunk.length;
    if (size > maxBytes) return null;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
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

/** Whatever stands in the path's way is replaced, so no link leads the write out of `root`. */
export async function layFile(root: string, { path, base64 }: LaidFile): Promise<void> {
  const names = path.split("/");
  if (names.some((name) => ["", ".", ".."].includes(name))) throw new Error(`${path} is no path within the app`);
  let folder = root;
  for (const name of names.slice(0, -1)) {
    folder = join(folder, name);
    if ((await lstat(folder).catch(() => undefined))?.isDirectory()) continue;
    if (base64 === undefined) return;
    await rm(folder, { force: true });
    await mkdir(folder);
  }
  const target = join(root, path);
  await rm(target, { recursive: true, force: true });
  // Tests may be scripts that are run by their path.
  if (base64 !== undefined) await writeFile(target, base64, { encoding: "base64", mode: 0o755 });
}
