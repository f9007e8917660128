import { posix } from "node:path";
import { parse as parseToml } from "smol-toml";
import { isMap } from "../../../crds/lenient-read.ts";
import { valueAt } from "../../../lib/json.ts";
import { type Definition, type Expression, fileOf, type Import, memberOf, type Unit } from "../facts.ts";
import type { Project } from "../library.ts";
import { Multimap } from "../multimap.ts";
import { foldersAbove, NodeModules } from "./node-modules.ts";

/** Files that share their names, as in Go and Java, or a folder of Python modules. */
export interface Package {
  kind: "package";
  names: Multimap<string, Expression>;
  /** As its files declare it. */
  name?: string;
  folder?: string;
}

/** Where imports lead, by each language's rules. */
export class Modules {
  readonly node: NodeModules;
  readonly #units: Project["units"];
  readonly #manifests: Project["manifests"];
  readonly #packages = new Map<string, Package>();
  readonly #byStem = new Multimap<string, Unit>();
  readonly #goModules: [name: string, folder: string][] = [];
  readonly #pythonFolders = new Set<string>();
  /** The folders that hold a top-level package, by its name. */
  readonly #pythonRoots = new Multimap<string, string>();
  readonly #found = new Map<Import, Definition | Package | undefined>();

  constructor(project: Project) {
    this.node = new NodeModules(project);
    this.#units = project.units;
    this.#manifests = project.manifests;
    for (const [path, text] of project.manifests) {
      const name = path.endsWith("go.mod") && /^module\s+"?([^\s"]+)/m.exec(text)?.[1];
      if (name) this.#goModules.push([name, posix.dirname(path)]);
    }
    for (const unit of project.units.values()) {
      this.#byStem.add(stemOf(unit.path), unit);
      if (unit.language === "python") for (const folder of foldersAbove(unit.path)) this.#pythonFolders.add(folder);
      const [, root = ".", top] = /^(?:(.*)\/)?(\w+)\/__init__\.py$/.exec(unit.path) ?? [];
      if (top && !project.units.has(posix.join(root, "__init__.py"))) this.#pythonRoots.add(top, root);
      const key = packageKey(unit);
      if (key === undefined) continue;
      const shared: Package = this.#packages.get(key) ?? {
        kind: "package",
        name: unit.packageName?.replace(/_test$/, ""),
        names: new Multimap(),
      };
      this.#packages.set(key, shared);
      for (const [name, value] of fileOf(unit).members ?? []) shared.names.add(name, value);
    }
  }

  packageOf(unit: Unit): Package | undefined {
    return this.#packages.get(packageKey(unit) ?? "");
  }

  /** Nothing for a module that is not the project's. */
  find(imported: Import): Definition | Package | undefined {
    if (!this.#found.has(imported)) this.#found.set(imported, this.#search(imported));
    return this.#found.get(imported);
  }

  /** The Python module or package at a path without an ending. */
  python(path: string): Definition | Package | undefined {
    const unit = this.#units.get(`${path}.py`) ?? this.#units.get(posix.join(path, "__init__.py"));
    if (unit) return fileOf(unit);
    return this.#pythonFolders.has(path) ? { kind: "package", names: new Multimap(), folder: path } : undefined;
  }

  /** What each pyproject.toml installs as a program. */
  pythonPrograms(): { name: string; file: Definition; entry: Expression }[] {
    return [...this.#manifests].flatMap(([path, text]) =>
      (path.endsWith("pyproject.toml") ? scriptsIn(text) : []).flatMap(([name, target]) => {
        const [module = "", entry = ""] = String(target).split(":");
        const file = this.#inPython(module, { path });
        return file?.kind === "file" ? { name, file, entry: memberOf(file, entry) } : [];
      }),
    );
  }

  /** The file whose path ends most like `name`, as a template or a script is named. Of several, the nearest. */
  named(name: string, from: Unit, fits: (unit: Unit) => boolean): Unit | undefined {
    const words = (path: string) => posix.join(posix.dirname(path), stemOf(path)).split("/");
    const scoreOf = ({ path }: Unit) =>
      100 * sharedLength(words(path).reverse(), words(name).reverse()) + sharedLength(words(path), words(from.path));
    return this.#byStem
      .get(stemOf(name))
      .filter((unit) => unit !== from && fits(unit))
      .sort((a, b) => scoreOf(b) - scoreOf(a))[0];
  }

  #search({ module, unit }: Import): Definition | Package | undefined {
    if (unit.language === "python") return this.#inPython(module, unit);
    if (unit.language === "java") return this.#packages.get(`java ${module}`);
    if (unit.language === "go") {
      const owners = this.#goModules.filter(([name]) => `${module}/`.startsWith(`${name}/`));
      return owners
        .map(([name, folder]) => this.#packages.get(`go ${posix.join(folder, module.slice(name.length))}`))
        .find(Boolean);
    }
    const found =
      unit.language === "ruby"
        ? this.#inRuby(module, unit)
        : module.startsWith("script:")
          ? this.named(module.slice("script:".length), unit, ({ path }) => /\.[cm]?[jt]sx?$/.test(path))
          : this.node.find(module, unit.path);
    return found && fileOf(found);
  }

  #inRuby(module: string, { path }: Unit): Unit | undefined {
    const roots = module.startsWith(".") ? [posix.dirname(path)] : foldersAbove(path).map((one) => `${one}/lib`);
    return roots.map((root) => this.#units.get(posix.join(root, module).replace(/(\.rb)?$/, ".rb"))).find(Boolean);
  }

  #inPython(module: string, { path }: Pick<Unit, "path">): Definition | Package | undefined {
    const dots = /^\.*/.exec(module)?.[0].length ?? 0;
    const rest = module.slice(dots).replaceAll(".", "/");
    const above = foldersAbove(path);
    // Inside a package, `import json` does not mean the json.py next door.
    const outside = above.filter((folder) => folder === "." || !this.#units.has(posix.join(folder, "__init__.py")));
    const roots =
      dots > 0 ? above.slice(dots - 1, dots) : outside.flatMap((folder) => [folder, posix.join(folder, "src")]);
    // A package elsewhere in the repository may be installed, if it is the only one of its name.
    const installed = dots > 0 ? [] : this.#pythonRoots.get(rest.replace(/\/.*/, ""));
    return [...roots, ...(installed.length === 1 ? installed : [])]
      .map((root) => this.python(posix.join(root, rest)))
      .find(Boolean);
  }
}

function scriptsIn(pyproject: string): [string, unknown][] {
  try {
    const settings = parseToml(pyproject);
    const tables = ["project.scripts", "tool.poetry.scripts"].map((path) => valueAt(settings, path));
    return tables.flatMap((table) => (isMap(table) ? Object.entries(table) : []));
  } catch {
    // Its code is still read.
    return [];
  }
}

/** Without endings, and without the mark of a partial template. */
const stemOf = (path: string) => posix.basename(path).replace(/^_|\..*/g, "");

export function sharedLength(first: string[], second: string[]): number {
  const index = first.findIndex((word, at) => word !== second[at]);
  return index < 0 ? first.length : index;
}

function packageKey({ language, path, packageName = "" }: Unit): string | undefined {
  return { go: `go ${posix.dirname(path)}`, java: `java ${packageName}` }[language as string];
}
