import { posix } from "node:path";
import { shellWord } from "../../../lib/shell.ts";
import { blank, type Detector } from "./detection.ts";

const roots = [".", "public", "site", "docs", "www", "static", "html", "web", "dist", "src"];

/** With `--single-page`, a path that names no file gets index.html. */
export const serveFiles = (dir: string, ...options: "--single-page"[]): string =>
  ['node "$TRIALRUN_FILE_SERVER"', shellWord(dir), ...options].join(" ");

export const detectStaticSite: Detector = (folder) => {
  const from = folder.first(...roots.map((dir) => posix.join(dir, "index.html")));
  if (!from) return undefined;
  return { ...blank("static site"), starts: [{ value: serveFiles(posix.dirname(from)), from }] };
};
