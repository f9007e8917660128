import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { FileCache } from "../lib/file-cache.ts";
import type { LocalCaches } from "../runner/sandbox/local/local-sandbox.ts";

const maxCacheBytes = { downloads: 2 * 2 ** 30, builds: 4 * 2 ** 30 };

function cacheDir(): string {
  const { TRIALRUN_CACHE_DIR: own, XDG_CACHE_HOME: shared = "" } = process.env;
  return own ? resolve(own) : join(isAbsolute(shared) ? shared : join(homedir(), ".cache"), "trialrun");
}

export const graphCacheDir = (): string => join(cacheDir(), "graph");

/** Builds are kept only for a `project`, and serve no other. A cache that cannot be used is left out. */
export async function openCaches(project?: string): Promise<LocalCaches> {
  const open = (name: keyof typeof maxCacheBytes) =>
    FileCache.open(join(cacheDir(), name), maxCacheBytes[name]).catch(() => undefined);
  const [downloads, builds] = await Promise.all([open("downloads"), project ? open("builds") : undefined]);
  const scoped = (key: string) => JSON.stringify([resolve(project ?? ""), key]);
  return {
    downloads,
    builds: builds && {
      isRemote: false,
      get: (key) => builds.open(scoped(key)).catch(() => undefined),
      put: (key, content) => builds.put(scoped(key), content).catch(() => void content.destroy()),
    },
  };
}
