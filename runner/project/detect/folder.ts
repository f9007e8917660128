import { posix } from "node:path";
import { prefixOf } from "../../../lib/paths.ts";
import type { Source } from "../source.ts";
import { decodeText } from "../texts.ts";

/** Files that detection needs even when they are links or lockfiles, which `Source.texts` leaves out. */
const manifest = /(^|\/)(package\.json|pnpm-lock\.yaml|(yarn|poetry|uv)\.lock|requirements[^/]*\.txt|readme\.md)$/i;
const maxManifests = 30;
const maxManifestBytes = 4 * 1024 * 1024;

const aside =
  /(^|\/)(\.[^/]+|_?examples?|samples?|demos?|docs?|tests?|__tests__|testdata|spec|e2e|cypress|fixtures|bench(marks?)?|node_modules|vendor|venv|site-packages|third_party)\/|[._-](test|spec)\.\w+$|(^|\/)(test_[^/]*|tests?\.\w+|conftest\.py|(cypress|playwright|jest|vitest)\.config\.\w+)$/;

/** Tests, examples and other people's code say nothing about how the project itself runs. */
export const isAside = (path: string): boolean => aside.test(path);

const depthOf = (path: string) => path.split("/").length;

/** The files under one folder of a commit, the shallowest first. */
export class Folder {
  readonly paths: string[];
  readonly #files: Map<string, string>;

  /** A file that is not text has an empty one. */
  constructor(files: Iterable<readonly [path: string, text: string]>) {
    this.#files = new Map(files);
    this.paths = [...this.#files.keys()].sort((a, b) => depthOf(a) - depthOf(b) || (a < b ? -1 : 1));
  }

  static async of(source: Source): Promise<Folder> {
    const [ids, texts] = await Promise.all([source.blobIds(), source.texts()]);
    const listed = new Folder([...ids.keys()].map((path) => [path, texts.get(path) ?? ""]));
    const unread = listed.paths.filter((path) => manifest.test(path) && !texts.has(path)).slice(0, maxManifests);
    for (const path of unread) {
      const file = await source.file(path);
      if (file && file.size <= maxManifestBytes) listed.#files.set(path, decodeText(await file.read()));
    }
    return listed;
  }

  has(path: string): boolean {
    return this.#files.has(posix.normalize(path));
  }

  hasFolder(dir: string): boolean {
    const prefix = prefixOf(dir);
    return prefix === "" || this.paths.some((path) => path.startsWith(prefix));
  }

  /** Empty for a file that is not there. */
  text(path: string): string {
    return this.#files.get(posix.normalize(path)) ?? "";
  }

  first(...paths: string[]): string | undefined {
    return paths.find((path) => this.has(path));
  }

  /** The project's own files of this name, and with this in them. */
  own(name: RegExp, content?: RegExp): string[] {
    return this.paths.filter((path) => name.test(path) && !isAside(path) && (content?.test(this.text(path)) ?? true));
  }

  within(dir: string): Folder {
    const prefix = prefixOf(dir);
    if (prefix === "") return this;
    const inside = this.paths.filter((path) => path.startsWith(prefix));
    return new Folder(inside.map((path) => [path.slice(prefix.length), this.text(path)]));
  }
}

/** The paths whose names come first in `names` come first, and the rest keep their order. */
export function preferring(names: string[], paths: string[]): string[] {
  const rank = (path: string) => {
    const index = names.indexOf(posix.parse(path).name);
    return index < 0 ? names.length : index;
  };
  return paths.toSorted((a, b) => rank(a) - rank(b));
}
