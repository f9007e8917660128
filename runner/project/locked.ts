import { posix } from "node:path";
import { isAside } from "./detect/folder.ts";
import type { Source } from "./source.ts";

const pythonLocks = ["uv.lock", "poetry.lock", "pdm.lock"];
const requirements = /(^|\/)requirements[^/]*(\/[^/]+)?\.txt$/;

const locks: Record<string, string[]> = {
  "package.json": ["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"],
  "pyproject.toml": pythonLocks,
  "setup.py": pythonLocks,
  "setup.cfg": pythonLocks,
  Pipfile: ["Pipfile.lock"],
  Gemfile: ["Gemfile.lock"],
  "Cargo.toml": ["Cargo.lock"],
  "composer.json": ["composer.lock"],
};

/**
 * Whether the dependencies under a folder are the same on each day. If not, an old build of base and a new one of head
 * could differ in more than the change.
 */
export async function isLocked(source: Source, prefix = ""): Promise<boolean> {
  const ids = await source.blobIds();
  const hasAbove = (dir: string, names: string[]): boolean =>
    names.some((name) => ids.has(posix.join(dir, name))) || (dir !== "." && hasAbove(posix.dirname(dir), names));
  for (const path of [...ids.keys()].filter((one) => one.startsWith(prefix) && !isAside(one))) {
    const name = posix.basename(path);
    if (Object.hasOwn(locks, name) && !hasAbove(posix.dirname(path), locks[name] ?? [])) return false;
    // Only with hashes does pip refuse a dependency that the file does not pin.
    if (requirements.test(path) && !(await source.texts()).get(path)?.includes("--hash=")) return false;
  }
  return true;
}
