import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { git } from "../git.ts";

const appDir = fileURLToPath(new URL("app", import.meta.url));

/** The app on main, and in the working tree a change that turns each of its faults on. Returns their names. */
export async function createFaultyApi(dir: string): Promise<string[]> {
  await cp(appDir, dir, { recursive: true });
  await writeFile(join(dir, "package.json"), JSON.stringify({ type: "module", scripts: { start: "node server.js" } }));
  await git(dir, "init", "--initial-branch", "main");
  await git(dir, "add", "--all");
  await git(dir, "commit", "--message", "Base");
  const source = await readFile(join(dir, "server.js"), "utf8");
  await writeFile(join(dir, "server.js"), source.replace("new Refusal(`cannot handle ${name}`)", "new Error(name)"));
  return [...source.matchAll(/fault\(\s*"([\w-]+)"/g)].map(([, name = ""]) => name);
}
