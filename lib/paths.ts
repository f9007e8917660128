import { posix } from "node:path";

/** What the paths in a folder of a project start with: `src/`, or nothing for the root. */
export const prefixOf = (folder: string): string => posix.join(folder, "/").replace(/^\.\/$/, "");
