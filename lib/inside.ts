// For paths that a branch or a sandbox chose, in folders where it may have left links.
import { lstat, mkdir, realpath, rm, writeFile } from "node:fs/promises";
import { join, sep } from "node:path";

/** Where `path` leads once links are followed. Nothing when that is nowhere, or outside `root`. */
export async function realPathInside(root: string, path: string): Promise<string | undefined> {
  const [realRoot, real] = await Promise.all([root, path].map((one) => realpath(one).catch(() => undefined)));
  return realRoot && real && `${real}${sep}`.startsWith(join(realRoot, sep)) ? real : undefined;
}

/** Makes a folder below `root`, which must exist. A link on the way is replaced, and never followed. */
export async function makeFolderInside(root: string, path: string): Promise<string> {
  let folder = root;
  for (const name of namesOf(path)) {
    folder = join(folder, name);
    await removeLink(folder);
    await mkdir(folder, { recursive: true });
  }
  return folder;
}

/** The place for a file below `root`, with its folders made as `makeFolderInside` makes them. */
export async function placeInside(root: string, path: string): Promise<string> {
  const names = namesOf(path);
  return join(await makeFolderInside(root, names.slice(0, -1).join("/")), ...names.slice(-1));
}

/** What has that name is removed first, since it may be a link, hard or symbolic, to a file elsewhere. */
export async function writeInside(
  root: string,
  path: string,
  content: string | Uint8Array | AsyncIterable<Uint8Array>,
): Promise<void> {
  const file = await placeInside(root, path);
  await rm(file, { force: true });
  await writeFile(file, content);
}

export async function removeLink(path: string): Promise<void> {
  if ((await lstat(path).catch(() => undefined))?.isSymbolicLink()) await rm(path, { force: true });
}

function namesOf(path: string): string[] {
  const names = path.split("/").filter((name) => name !== "" && name !== ".");
  if (path.startsWith("/") || names.includes("..")) throw new Error(`${path} leads out of its folder`);
  return names;
}
