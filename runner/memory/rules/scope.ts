import { posix } from "node:path";
import type { Rule } from "../../../crds/rule.ts";
import { matcherOf } from "../../project/path-filter.ts";

/** Such as Next.js has in `app/(shop)/`. A glob's own groups follow one of `@?!+*`. */
const literalGroup = /(?<![@?!+*\\])\(([^()|]*)\)/g;

/** Such as `[user-id]` and `[[...slug]]`, which a glob would take for a set of characters. */
const routeParameter = /(?<=^|\/)\[{1,2}(?:\.\.\.)?[\w-]*[a-z]{2}[\w-]*\]{1,2}(?=$|[/.])/g;

/** The matcher throws on a very long glob, and each star in a name multiplies its time by that name's length. */
export const isUsableGlob = (glob: string): boolean =>
  glob.length <= 1000 && glob.split("/").every((name) => name.replace(/\{[^{}]*\}/g, "").split(/\*+/).length <= 5);

/** As in .gitignore, a glob with no slash holds at any depth. */
const atAnyDepth = (glob: string) => (glob.includes("/") ? glob : glob.replace(/^!?/, "$&**/"));

const withLiteralRoutes = (glob: string) =>
  glob.replace(literalGroup, "\\($1\\)").replace(routeParameter, (name) => name.replace(/[[\]]/g, "\\$&"));

/** Whether a file is one of those that `paths` name. With no paths, all are. */
export function scopeOf({ paths = [] }: Pick<Rule, "paths">): (file: string) => boolean {
  const usable = paths.filter(isUsableGlob);
  if (usable.every(isExclusion) && !paths.every(isExclusion)) return () => false;
  return matcherOf(usable.map((glob) => withLiteralRoutes(atAnyDepth(glob))));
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
