import { chmod, cp, readFile, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { mountPlace } from "../../crds/sandbox-pods.ts";
import { realPathInside } from "../../lib/inside.ts";

/** Copies parts of the source to where the pod has mounted them, and removes the rest. */
export async function fillMounts(root: string, sourceDir: string, mounts: (string | null)[]): Promise<void> {
  for (const [index, path] of mounts.entries()) {
    // A link of the project's may lead nowhere, or out of it.
    const from = path === null ? undefined : await realPathInside(sourceDir, join(sourceDir, path));
    if (!from) continue;
    const [stats, to] = [await stat(from), join(root, mountPlace(index))];
    if (stats.isDirectory()) await cp(from, to, { recursive: true, verbatimSymlinks: true });
    if (!stats.isFile()) continue;
    // In place, since a new file of that name would not be the one that is mounted.
    await writeFile(to, await readFile(from));
    // Only root and user 1000 own it.
    await chmod(to, stats.mode & 0o755).catch(() => {});
  }
  await rm(sourceDir, { recursive: true, force: true });
}

/** As a container runtime reads `USER` or `USER:GROUP`, where each is a name or a number. */
export async function lookUpUser(text: string, etc = "/etc"): Promise<{ uid: number; gid: number } | null> {
  const rowOf = async (file: string, name: string) =>
    (await readFile(join(etc, file), "utf8").catch(() => ""))
      .split("\n")
      .map((row) => row.split(":"))
      .find((row) => row[0] === name || row[2] === name);
  const [user = "", group] = text.split(":");
  const account = await rowOf("passwd", user);
  const uid = Number(account?.[2] ?? user);
  const gid = Number(group ? ((await rowOf("group", group))?.[2] ?? group) : (account?.[3] ?? 0));
  return Number.isInteger(uid) && Number.isInteger(gid) ? { uid, gid } : null;
}
