import { posix } from "node:path";
import type { Config } from "../../../crds/config.ts";
import { matcherOf } from "../../project/path-filter.ts";
import { isWrittenByHand } from "../../project/texts.ts";
import type { Genre } from "./statements.ts";

/** A file that may hold rules. */
export interface Document {
  path: string;
  /** `greptile` is its settings, as JSON. */
  format: Genre | "greptile";
  /** The one that it speaks for. Empty for the whole project. */
  folder: string;
  paths?: string[];
}

/** The first group of each is the folder that the file speaks for. */
const usualPlaces: [RegExp, Document["format"]][] = [
  [/^(.*\/)?\.claude\/CLAUDE\.md$/, "guide"],
  [/^(.*\/)?(?:AGENTS|CLAUDE)\.md$/, "guide"],
  // Deeper down, a name in lower case is a page about agents.
  [/^()(?:agents|claude)\.md$/i, "guide"],
  [/^()(?:\.github\/|docs\/)?CONTRIBUTING\.md$/i, "guide"],
  [/^(.*\/)?CONTRIBUTING\.md$/, "guide"],
  [/^(.*\/)?\.cursorrules$/, "rules"],
  [/^(.*\/)?\.cursor\/rules\/.*\.mdc?$/, "topic"],
  [/^(.*\/)?\.greptile\/rules\.md$/, "rules"],
  [/^(.*\/)?(?:\.greptile\/(?:config|files)|greptile)\.json$/, "greptile"],
];

/** Those that are read without being named, in the order of `files`. */
export function usualDocuments(files: string[]): Document[] {
  const documents = files.filter(isWrittenByHand).flatMap((path) => {
    const [pattern, format] = usualPlaces.find(([place]) => place.test(path)) ?? [];
    const folder = pattern?.exec(path)?.[1]?.slice(0, -1) ?? "";
    // A hidden folder holds a tool's own files, such as a skill that was copied in.
    return format && !/(^|\/)\./.test(folder) ? [{ path, format, folder }] : [];
  });
  // Greptile itself ignores the file where there is the folder.
  const isSuperseded = ({ path, folder }: Document) =>
    posix.basename(path) === "greptile.json" &&
    documents.some((other) => other.path.startsWith(posix.join(folder, ".greptile/")));
  return documents.filter((document) => !isSuperseded(document));
}

const isProse = (path: string) => /\.(md|mdc|mdx|markdown|txt|rst|adoc)$/i.test(path);

/** A file by its name, or the prose that a folder or a glob holds. */
export function documentsAt(pattern: string, files: string[], paths?: string[]): Document[] {
  const name = posix.normalize(pattern.replaceAll("\\", "/"));
  const matches = matcherOf([name === "." ? "**" : name]);
  const found = files.includes(name)
    ? [name]
    : files.filter((file) => isProse(file) && isWrittenByHand(file) && matches(file));
  return found.map((path) => ({ path, format: files.includes(name) ? "rules" : "guide", folder: "", paths }));
}

export const namedDocuments = ({ docs = [] }: Pick<Config, "docs">): { pattern: string; paths?: string[] }[] =>
  docs.map((entry) =>
    typeof entry === "string" ? { pattern: entry } : { pattern: entry.path, paths: [entry.paths ?? []].flat() },
  );
