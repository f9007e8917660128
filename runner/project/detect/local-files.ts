import { shellWord } from "../../../lib/shell.ts";
import { type Guess, guess, inTurn } from "./detection.ts";
import type { Folder } from "./folder.ts";

const sampleMark = /[._-](example|sample|dist|template)(?=\.|$)/;
const settingsFile = /^([\w-]+\/){0,2}(local_?)?(config|settings|secrets|conf|local(?=[._-]))[\w.-]*$/;
const needsEnvFile = /--env-file[= ]|godotenv\.Load\(|loadEnvFile\(/;
const ignoredDataFolder = /^\/?((?:\w+\/)?(?:data|db|database|instance|logs?|storage|uploads?|var))(?:\/\**)?$/gm;

/** Makes the files that git ignores and that a developer is told to make: settings from their samples, and .env. */
export function localFiles(folder: Folder): Guess | undefined {
  const copies = folder
    .own(settingsFile)
    .filter((path) => !folder.has(path.replace(sampleMark, "")))
    .slice(0, 3)
    .map((path) => guess(`cp ${shellWord(`./${path}`)} ${shellWord(`./${path.replace(sampleMark, "")}`)}`, path));
  const [reader] = folder.has(".env") ? [] : folder.own(/^package\.json$|\.(go|[cm]?[jt]s)$/, needsEnvFile);
  return inTurn(...copies, reader !== undefined && guess("touch .env", reader));
}

/** Folders that a developer's checkout has and a fresh one lacks. */
export function dataFolders(folder: Folder): string[] {
  const ignored = [...folder.text(".gitignore").matchAll(ignoredDataFolder)].map(([, dir = ""]) => dir);
  return [...new Set(ignored)].filter((dir) => !folder.hasFolder(dir)).slice(0, 10);
}
