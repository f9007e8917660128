import { shellWord } from "../../../lib/shell.ts";

export const inFolder = (dir: string, command: string): string =>
  dir === "." ? command : `cd ${shellWord(dir)} && ${command}`;

/** Tools that an install fetches, and binaries that a build makes, go here. Its `bin` is on a side's PATH. */
export const toolsPrefix = "$HOME/.local";
