import { posix } from "node:path";
import { isMap } from "../../../crds/lenient-read.ts";
import { parseJson, valueAt } from "../../../lib/json.ts";
import type { Unit } from "../facts.ts";
import type { Project } from "../library.ts";
import type { Units } from "../link/units.ts";
import { dialectOf } from "../read/dialects.ts";

const endings = ["", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".vue", ".svelte"];
const packagePath = /^((?:@[^/]+\/)?[^/]+)(.*)/;
const compiled = /(^|\/)(dist|build|lib|out)(\/(esm|cjs|es|types))?\//;

/** The folders above a path, the nearest first. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}

interface NodePackage {
  /** Its folder, empty or with a last slash. */
  root: string;
  /** A workspace's count too. */
  dependencies: Set<string>;
}

/** Finds the file that a JavaScript or TypeScript import means, from the source alone: nothing is installed or built. */
export class NodeModules {
  readonly #units: Units;
  readonly #manifests = new Map<string, unknown>();
  readonly #packages = new Map<unknown, string>();
  readonly #dependencies = new Map<string, Set<string>>();
  /** By folder and specifier: the files of a folder import much the same. */
  readonly #found = new Map<string, string | undefined>();
  /** By folder. */
  readonly #around = new Map<string, NodePackage>();

  constructor(units: Units, manifests: Project["manifests"]) {
    this.#units = units;
    for (const [path, text] of manifests) {
      // A tsconfig may have comments and trailing commas.
      const plain = text
        .replace(/("(?:\\.|[^"\\\n])*")|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, "$1")
        .replace(/,(?=\s*[}\]])/g, "");
      const json = parseJson(plain);
      this.#manifests.set(path, json);
      const name = posix.basename(path) === "package.json" && valueAt(json, "name");
      if (name && !this.#packages.has(name)) this.#packages.set(name, posix.dirname(path));
    }
  }

  find(specifier: string, from: string): Unit | undefined {
    const key = `${posix.dirname(from)}\0${specifier}`;
    if (!this.#found.has(key)) this.#found.set(key, this.#search(specifier, from));
    return this.#units.get(this.#found.get(key));
  }

  #search(specifier: string, from: string): string | undefined {
    if (/^\.\.?(\/|$)/.test(specifier)) {
      const path = posix.join(posix.dirname(from), specifier).replace(/\/$/, "");
      return this.pathOf(path) ?? this.#first(sourcesOf(path, textsIn(this.#field(path, "main"))));
    }
    const aliased = foldersAbove(from).flatMap((folder) => [
      ...["tsconfig.json", "tsconfig.app.json", "jsconfig.json"].flatMap((name) =>
        this.#aliases(specifier, posix.join(folder, name)),
      ),
      ...this.#conventions(specifier, folder),
    ]);
    return this.#first([...aliased, ...this.#inWorkspace(specifier)]);
  }

  /** `path` may lack its ending, or name what is compiled from the file. */
  fileAt(path: string): Unit | undefined {
    return this.#units.get(this.pathOf(path));
  }

  pathOf(path: string): string | undefined {
    const stems = [path, path.replace(/(\.d)?\.[cm]?[jt]sx?$/, ""), posix.join(path, "index")];
    for (const stem of stems) {
      for (const ending of endings) {
        const tried = stem + ending;
        if (this.#units.has(tried) && dialectOf(tried)?.language === "javascript") return tried;
      }
    }
    return undefined;
  }

  /** The paths of the packages' programs, by the names that users type. */
  programs(): [string, string][] {
    return [...this.#packages].flatMap(([name, folder]) => {
      const bin = this.#field(folder, "bin");
      return Object.entries(isMap(bin) ? bin : { [posix.basename(String(name))]: bin }).flatMap(
        ([command, file]): [string, string][] => {
          const path = this.#first(sourcesOf(folder, textsIn(file)));
          return path ? [[command, path]] : [];
        },
      );
    });
  }

  packageAround(path: string): NodePackage {
    const folder = posix.dirname(path);
    const found = this.#around.get(folder) ?? this.#nearestPackage(path);
    this.#around.set(folder, found);
    return found;
  }

  #nearestPackage(path: string): NodePackage {
    const folders = foldersAbove(path).filter((folder) => this.#manifests.has(posix.join(folder, "package.json")));
    const [nearest = "."] = folders;
    const tables = folders.flatMap((folder) =>
      ["dependencies", "devDependencies"].map((key) => this.#field(folder, key)),
    );
    const dependencies = this.#dependencies.get(nearest) ?? new Set(tables.filter(isMap).flatMap(Object.keys));
    this.#dependencies.set(nearest, dependencies);
    return { root: nearest === "." ? "" : `${nearest}/`, dependencies };
  }

  script(folder: string, name: string): string {
    const scripts = this.#field(folder, "scripts");
    return isMap(scripts) ? textsIn(scripts[name]).join(" ") : "";
  }

  #first(paths: string[]): string | undefined {
    for (const path of new Set(paths)) {
      const found = this.pathOf(path);
      if (found) return found;
    }
    return undefined;
  }

  #field(folder: string, name: string): unknown {
    return valueAt(this.#manifests.get(posix.join(folder, "package.json")), name);
  }

  #aliases(specifier: string, config: string, depth = 0): string[] {
    const json = this.#manifests.get(config);
    if (!json || depth > 3) return [];
    const [baseUrl] = textsIn(valueAt(json, "compilerOptions.baseUrl"));
    const folder = posix.dirname(config);
    const own = [...mapped(valueAt(json, "compilerOptions.paths"), specifier), ...(baseUrl ? [specifier] : [])];
    const parents = textsIn(valueAt(json, "extends")).map((path) => {
      const [, name, rest = ""] = packagePath.exec(path) ?? [];
      const shared = this.#packages.get(name);
      return (shared ? posix.join(shared, rest || "tsconfig") : posix.join(folder, path)).replace(
        /(\.json)?$/,
        ".json",
      );
    });
    return [
      ...own.map((path) => posix.join(folder, baseUrl ?? "", path)),
      ...parents.flatMap((parent) => this.#aliases(specifier, parent, depth + 1)),
    ];
  }

  /** A package's `imports`, and the aliases that frameworks set up in files which they generate. */
  #conventions(specifier: string, folder: string): string[] {
    if (!this.#manifests.has(posix.join(folder, "package.json"))) return [];
    const rest = /^(?:[@~]\/|\$(?=lib\b))(.*)/.exec(specifier)?.[1];
    return sourcesOf(folder, rest ? [`src/${rest}`, rest] : mapped(this.#field(folder, "imports"), specifier));
  }

  #inWorkspace(specifier: string): string[] {
    const [, name, rest = ""] = packagePath.exec(specifier) ?? [];
    const folder = this.#packages.get(name);
    if (folder === undefined) return [];
    const exports = this.#field(folder, "exports");
    const hasSubpaths = isMap(exports) && Object.keys(exports).some((key) => key.startsWith("."));
    const main = rest ? [] : ["source", "module", "main"].flatMap((key) => textsIn(this.#field(folder, key)));
    return sourcesOf(folder, [
      ...mapped(hasSubpaths ? exports : { ".": exports }, `.${rest}`),
      ...main,
      `src${rest}`,
      `.${rest}`,
    ]);
  }
}

const textsIn = (value: unknown): string[] =>
  typeof value === "string" ? [value] : typeof value === "object" && value ? Object.values(value).flatMap(textsIn) : [];

const sourcesOf = (folder: string, paths: string[]) =>
  paths
    .flatMap((path) => [path, path.replace(compiled, "$1src/"), path.replace(compiled, "$1")])
    .map((path) => posix.join(folder, path));

/** Looks a specifier up in a table whose keys may have a `*`. */
function mapped(table: unknown, specifier: string): string[] {
  return Object.entries(isMap(table) ? table : {}).flatMap(([key, targets]) => {
    const [before = "", after] = key.split("*");
    if (after === undefined) return key === specifier ? textsIn(targets) : [];
    if (!specifier.startsWith(before) || !specifier.endsWith(after)) return [];
    const middle = specifier.slice(before.length, specifier.length - after.length);
    return textsIn(targets).map((target) => target.replace("*", () => middle));
  });
}
