import { posix } from "node:path";

/**
 * `script`: JavaScript or TypeScript. `markup`: may hold some in script elements.
 * `inert`: cannot change what the app does. `other`: can, and is not measured.
 */
export type FileKind = "script" | "markup" | "inert" | "other";

const tests =
  /(^|\/)(tests?|__tests__|__mocks__|__snapshots__|e2e|cypress)\/|[._](test|spec|stories|cy)\.\w+$|(^|\/)test_\w+\.py$/;
const docs =
  /(^|\/)(readme|changelog|changes|contributing|licen[cs]e|notice|authors|codeowners|security|code_of_conduct)(\.(md|mkd|markdown|txt|rst))?$/i;
/** Prose elsewhere may be a page of the app. */
const prose = /^(docs?\/.*|[^/]*)\.(md|rst|adoc)$|^docs?\/.*\.(png|jpe?g|gif|svg|txt)$/;
const housekeeping = /^\.(github|vscode|changeset)\/|(^|\/)\.(gitignore|editorconfig)$|\.d\.[cm]?ts$/;
/** Where a file's path is its route, "test" is a page like any other. */
const routed = /(^|\/)(pages|routes|app|api)\/(.*\/)?tests?\//;

/** Tools read these, or they run while data is prepared, where nothing is measured. */
const preparation = /(^|\/)(migrations?|migrate|seeds?|seeders)(\/|\.\w+$)|\.config\.\w+$|(^|\/)\.\w+rc\.\w+$/;

export function kindOf(path: string): FileKind {
  if ((tests.test(path) && !routed.test(path)) || [docs, prose, housekeeping].some((kind) => kind.test(path))) {
    return "inert";
  }
  const extension = posix.extname(path);
  if (/^\.([cm]?[jt]s|[jt]sx)$/.test(extension)) return "script";
  return /^\.(html?|vue|svelte|ejs|hbs|njk)$/.test(extension) ? "markup" : "other";
}

export const isNamedLikePreparation = (path: string): boolean => preparation.test(path);
