import { execFileSync } from "node:child_process";
import { chmod, copyFile, mkdir, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { imageWorkDir, mountPlace, pipeNames } from "../../crds/sandbox-pods.ts";
import { bundlePath } from "../bundles.ts";

/** Copies the supervisor with this Node, its loader and its libraries, in the layout that `supervisorCommand` runs. */
export async function installSupervisor(dir: string): Promise<void> {
  // The report would look up the names of open sockets, and wait on a name server that does not know this pod yet.
  Object.assign(process.report, { excludeNetwork: true });
  const { sharedObjects } = process.report.getReport() as { sharedObjects: string[] };
  const libraries = sharedObjects.filter((path) => path.startsWith("/"));
  const placeOf = (library: string) => (/^ld-/.test(basename(library)) ? "ld.so" : join("lib", basename(library)));
  await mkdir(join(dir, "lib"), { recursive: true });
  await Promise.all([
    copyFile(process.execPath, join(dir, "node")),
    copyFile(bundlePath("supervisor.mjs"), join(dir, "supervisor.mjs")),
    ...libraries.map((library) => copyFile(library, join(dir, placeOf(library)))),
  ]);
}

export async function prepareForImage(kinds: string[]): Promise<void> {
  execFileSync("mkfifo", ["--mode=666", ...pipeNames], { cwd: imageWorkDir });
  // The kubelet would make a folder of root's for each mount, also where a file is wanted.
  for (const [index, kind] of kinds.entries()) {
    const path = join(imageWorkDir, mountPlace(index));
    await mkdir(kind === "file" ? dirname(path) : path, { recursive: true });
    if (kind === "file") await writeFile(path, "");
    await chmod(path, 0o777);
  }
}
