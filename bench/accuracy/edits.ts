import { cp, mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { appDir, type Change, changesFile, type Edit, idOf } from "./corpus.ts";

/** The labels, and what running an app by hand leaves behind. */
const notPartOfAnApp = new Set([changesFile, "node_modules", "dist", "data", ".venv", "__pycache__"]);

export async function copyApp(app: string, dir: string): Promise<void> {
  await cp(appDir(app), dir, { recursive: true, filter: (path) => !notPartOfAnApp.has(basename(path)) });
}

export async function applyChange(change: Change, dir: string): Promise<void> {
  for (const edit of change.edits) {
    await applyEdit(edit, dir).catch((cause: Error) => {
      throw new Error(`${idOf(change)} does not apply to ${edit.file}: ${cause.message}`, { cause });
    });
  }
}

async function applyEdit(edit: Edit, dir: string): Promise<void> {
  const file = join(dir, edit.file);
  if ("remove" in edit) return rm(file);
  if ("moveTo" in edit) return rename(file, await withFolder(join(dir, edit.moveTo)));
  if ("content" in edit) return writeFile(await withFolder(file), edit.content);

  const parts = (await readFile(file, "utf8")).split(edit.find);
  if (parts.length !== 2) throw new Error(`${JSON.stringify(edit.find)} occurs ${parts.length - 1} times, not once.`);
  return writeFile(file, parts.join(edit.replace));
}

async function withFolder(file: string): Promise<string> {
  await mkdir(dirname(file), { recursive: true });
  return file;
}
