import { mkdir, readFile, stat, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { exitCodes, RunError } from "../../crds/verdict.ts";
import { sha256 } from "../../lib/hash.ts";
import { messageOf, printable } from "../../lib/text.ts";
import { gitOrNothing } from "../../runner/project/git.ts";
import { decodeText } from "../../runner/project/texts.ts";
import { nearPath } from "../near-path.ts";
import { type InstallOptions, skillFolders } from "./places.ts";

/** Beside a copy: the digest of what was installed, which tells an older release from an edit. */
const receiptName = ".installed";

export const readSkill = (): Promise<string> => readFile(createRequire(import.meta.url).resolve("#skill"), "utf8");

export async function installCommand(dir: string, options: InstallOptions): Promise<number> {
  const skill = await readSkill();
  const files = (await foldersFor(dir, options)).map((folder) => join(folder, "trialrun/SKILL.md"));
  const states = await Promise.all(files.map((file) => stateOf(file, skill)));
  const edited = files.filter((_, index) => states[index] === "edited").map(nearPath);
  if (edited.length > 0 && !options.force) {
    const cure = "Compare it with trialrun skill print, and pass --force to replace it.";
    throw new RunError("BadUsage", `Nothing was installed, since this copy was edited: ${edited.join(", ")}. ${cure}`);
  }
  for (const [index, file] of files.entries()) {
    const state = states[index] ?? "absent";
    if (state !== "current") await write(file, skill);
    const done = { absent: "Installed", older: "Updated", edited: "Replaced", current: "Up to date:" }[state];
    console.log(printable(`${done} ${nearPath(file)}`));
  }
  return exitCodes.Passed;
}

async function foldersFor(dir: string, { user, for: kind, into }: InstallOptions): Promise<string[]> {
  if (into !== undefined) return [resolve(into)];
  if (!(await stat(dir).catch(() => undefined))?.isDirectory())
    throw new RunError("BadUsage", `${dir} is not a folder.`);
  // Agents look in the repository's top folder, wherever in it they are started.
  const root = user
    ? homedir()
    : ((await gitOrNothing(["rev-parse", "--show-toplevel"], { cwd: dir })) ?? resolve(dir));
  const { CLAUDE_CONFIG_DIR: moved } = process.env;
  return Object.entries(skillFolders)
    .filter(([name]) => name === (kind ?? name))
    .map(([name, folder]) => (user && moved && name === "claude" ? resolve(moved, "skills") : join(root, folder)));
}

async function stateOf(file: string, skill: string): Promise<"absent" | "current" | "older" | "edited"> {
  const read = (path: string) =>
    readFile(path).then(decodeText, (error) => {
      if (error.code === "ENOENT") return undefined;
      throw new RunError("BadUsage", `${nearPath(path)} cannot be read: ${messageOf(error)}`);
    });
  const text = await read(file);
  if (text === undefined) return "absent";
  if (text === skill) return "current";
  return (await read(join(dirname(file), receiptName)))?.trim() === sha256(text) ? "older" : "edited";
}

async function write(file: string, skill: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, skill);
    await writeFile(join(dirname(file), receiptName), `${sha256(skill)}\n`);
  } catch (error) {
    throw new RunError("BadUsage", `${nearPath(file)} cannot be written: ${messageOf(error)}`);
  }
}
