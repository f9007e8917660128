import { lstat, mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

const maxFiles = 500;
const maxFileBytes = 256 * 1024;

/**
 * Holds small ignored files, such as .env, in memory: git clean would leave no copy of them, and they must not enter
 * the repository. It gives a function that writes back those that are gone. One that was edited stays as it is.
 */
export async function holdIgnoredFiles(top: string, ignored: string[]): Promise<() => Promise<void>> {
  const held: { file: string; mode: number; content: Buffer }[] = [];
  for (const path of ignored.filter((each) => !each.endsWith("/")).slice(0, maxFiles)) {
    const file = join(top, path);
    const stats = await lstat(file).catch(() => undefined);
    if (!stats?.isFile() || stats.size > maxFileBytes) continue;
    const content = await readFile(file).catch(() => undefined);
    if (content) held.push({ file, mode: stats.mode, content });
  }
  return async () => {
    for (const { file, mode, content } of held) {
      if (await lstat(file).catch(() => undefined)) continue;
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, content, { mode, flag: "wx" });
    }
  };
}
