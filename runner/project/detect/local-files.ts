import { shellWord } from "../../../lib/shell.ts";
import { type Guess, guess, inTurn } from "./detection.ts";
import type { Folder } from "./folder.ts";

const sampleMark = /[._-](example|sample|dist|template)(?=\.|$)/;
const settingsFile = /^([\w-]+\/){0,2}(local_)?(config|settings|secrets|conf)[\w.-]*$/;
const needsEnvFile = /--env-file[= ]|godotenv\.Load\(|loadEnvFile\(/;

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
