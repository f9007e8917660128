import { posix } from "node:path";
import { z } from "zod";
import type { Source } from "./source.ts";

export interface Detected {
  install?: string;
  build?: string;
  start?: string;
}

const maxManifestBytes = 1024 * 1024;
const names = z.record(z.string(), z.unknown()).catch({});
const manifestSchema = z.object({
  scripts: names,
  dependencies: names,
  devDependencies: names,
  workspaces: z.unknown().optional(),
});

const lockfiles = [
  { name: "package-lock.json", manager: "npm", install: "npm ci" },
  { name: "pnpm-lock.yaml", manager: "pnpm", install: "pnpm install --frozen-lockfile" },
  { name: "yarn.lock", manager: "yarn", install: "yarn install --frozen-lockfile" },
];

/** The commands that a folder's package.json implies. */
export async function detectCommands(source: Source, dir: string): Promise<Detected> {
  const file = await source.file(posix.join(dir, "package.json"));
  if (!file || file.size > maxManifestBytes) return {};
  const manifest = parseManifest(await file.read());
  // The package manager says best what is wrong with it.
  if (!manifest) return { install: "npm install" };

  const present = await Promise.all(lockfiles.map(({ name }) => source.file(posix.join(dir, name))));
  const { manager, install } = lockfiles.find((_, index) => present[index]) ?? {
    manager: "npm",
    install: "npm install",
  };
  const { scripts, dependencies, devDependencies, workspaces } = manifest;
  const needsInstall = workspaces !== undefined || Object.keys({ ...dependencies, ...devDependencies }).length > 0;
  return {
    install: needsInstall ? install : undefined,
    build: scripts.build ? `${manager} run build` : undefined,
    start: scripts.start ? `${manager} start` : undefined,
  };
}

function parseManifest(bytes: Buffer) {
  try {
    return manifestSchema.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    return undefined;
  }
}
