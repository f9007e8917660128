import { posix } from "node:path";
import type { Rule } from "../../../crds/rule.ts";
import { matcherOf } from "../../project/path-filter.ts";

/** Such as Next.js has in `app/(shop)/`. A glob's own groups follow one of `@?!+*`. */
const literalGroup = /(?<![@?!+*\\])\(([^()|]*)\)/g;

/** As in .gitignore, a glob with no slash holds at any depth. */
const atAnyDepth = (glob: string) => (glob.includes("/") ? glob : glob.replace(/^!?/, "$&**/"));

/** Whether a file is one of those that `paths` name. With no paths, all are. */
export function scopeOf({ paths = [] }: Pick<Rule, "paths">): (file: string) => boolean {
  return matcherOf(paths.map((glob) => atAnyDepth(glob).replace(literalGroup, "\\($1\\)")));
}

/** The paths of a rule that a document in `folder` gives. */
export function within(folder: string, globs: string[] = []): string[] | undefined {
  const narrowing = globs.some((glob) => /^\*\*(\/\*)?$/.test(glob)) ? globs.filter(isExclusion) : globs;
  if (folder === "") return narrowing.length > 0 ? narrowing : undefined;
  const inFolder = narrowing.map((glob) => {
    const pattern = atAnyDepth(glob).replace(/^!/, "");
    // Authors write them from the folder and from the root alike.
    return (isExclusion(glob) ? "!" : "") + (pattern.startsWith(`${folder}/`) ? pattern : posix.join(folder, pattern));
  });
  return narrowing.every(isExclusion) ? [`${folder}/**`, ...inFolder] : inFolder;
}

const isExclusion = (glob: string) => glob.startsWith("!");

/** Globs with commas or line ends between them, quoted or not. A comma in braces is the glob's own. */
export const globsIn = (text: string): string[] =>
  (text.match(/(?:\{[^{}]*\}|[^,\n])+/g) ?? [])
    .map((glob) => glob.replace(/^[\s"']*(?:- +["']?)?|[\s"']+$/g, ""))
    .filter(Boolean);
