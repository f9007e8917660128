import { posix } from "node:path";
import { parse as parseToml } from "smol-toml";
import { isMap } from "../../../crds/lenient-read.ts";
import { valueAt } from "../../../lib/json.ts";
import { type Definition, type Expression, fileOf, type Import, memberOf, type Unit } from "../facts.ts";
import type { Project } from "../library.ts";
import type { Units } from "../link/units.ts";
import { Multimap } from "../multimap.ts";
import { foldersAbove, NodeModules } from "./node-modules.ts";

/** Files that share their names, as in Go and Java, or a folder of Python modules. */
export interface Package {
  kind: "package";
  names: Multimap<string, Expression>;
  /** As its files declare it. */
  name?: string;
  folder?: string;
  /** Those that stand outside of their type, as in Go. */
  methods?: Multimap<Definition, Definition>;
}

/** Where imports lead, by each language's rules. */
export class Modules {
  readonly node: NodeModules;
  readonly #units: Units;
  readonly #manifests: Project["manifests"];
  /** Paths. */
  readonly #byStem = new Multimap<string, string>();
  readonly #goModules: [name: string, folder: string][] = [];
  readonly #pythonFolders = new Set<string>();
  /** The folders that hold a top-level package, by its name. */
  readonly #pythonRoots = new Multimap<string, string>();
  readonly #found = new Map<Import, Definition | Package | undefined>();
  /** The packages that an import of Go may mean. */
  readonly #goPackages = new Map<string, string[]>();

  constructor(units: Units, manifests: Project["manifests"]) {
    this.node = new NodeModules(units, manifests);
    this.#units = units;
    this.#manifests = manifests;
    for (const [path, text] of manifests) {
      const name = path.endsWith("go.mod") && /^module\s+"?([^\s"]+)/m.exec(text)?.[1];
      if (name) this.#goModules.push([name, posix.dirname(path)]);
    }
    for (const path of units.paths) {
      this.#byStem.add(stemOf(path), path);
      if (!path.endsWith(".py")) continue;
      for (const folder of foldersAbove(path)) this.#pythonFolders.add(folder);
      const [, root = ".", top] = /^(?:(.*)\/)?(\w+)\/__init__\.py$/.exec(path) ?? [];
      if (top && !units.has(posix.join(root, "__init__.py"))) this.#pythonRoots.add(top, root);
    }
  }

  packageOf(unit: Unit): Package | undefined {
    const [topic] = packageTopicsOf(unit);
    return topic === undefined ? undefined : this.#package(topic);
  }

  /** Nothing for a module that is not the project's. */
  find(imported: Import): Definition | Package | undefined {
    const { module, unit } = imported;
    if (unit.language === "java") return this.#package(`java ${module}`);
    if (unit.language === "go") return this.#inGo(module);
    if (!this.#found.has(imported)) this.#found.set(imported, this.#search(imported));
    const found = this.#found.get(imported);
    if (found?.kind === "file") this.#units.consult(found.unit.path);
    return found;
  }

  /** What a page's script element loads. */
  scriptPath({ module, unit }: Import): string | undefined {
    const isScript = (path: string) => path !== unit.path && /\.[cm]?[jt]sx?$/.test(path);
    return this.#pathsLike(module.slice("script:".length), unit, isScript)[0];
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
  named(name: string, from: Unit, fits: (path: string) => boolean): Unit | undefined {
    const [first, second] = this.#pathsLike(name, from, fits);
    const best = this.#units.get(first);
    return best === from ? this.#units.get(second) : best;
  }

  #pathsLike(name: string, from: Unit, fits: (path: string) => boolean): string[] {
    const words = (path: string) => posix.join(posix.dirname(path), stemOf(path)).split("/");
    const scoreOf = (path: string) =>
      100 * sharedLength(words(path).reverse(), words(name).reverse()) + sharedLength(words(path), words(from.path));
    return this.#byStem
      .get(stemOf(name))
      .filter(fits)
      .sort((a, b) => scoreOf(b) - scoreOf(a));
  }

  #search(imported: Import): Definition | Package | undefined {
    const { module, unit } = imported;
    if (unit.language === "python") return this.#inPython(module, unit);
    const found =
      unit.language === "ruby"
        ? this.#inRuby(module, unit)
        : module.startsWith("script:")
          ? this.#units.get(this.scriptPath(imported))
          : this.node.find(module, unit.path);
    return found && fileOf(found);
  }

  #package(topic: string): Package | undefined {
    return this.#units.share(`package ${topic}`, () => packageFrom(this.#units.about(topic)));
  }

  #inGo(module: string): Package | undefined {
    const topics =
      this.#goPackages.get(module) ??
      this.#goModules
        .filter(([name]) => `${module}/`.startsWith(`${name}/`))
        .map(([name, folder]) => `go ${posix.join(folder, module.slice(name.length))}`);
    this.#goPackages.set(module, topics);
    return topics.map((topic) => this.#package(topic)).find(Boolean);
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

export function packageTopicsOf({ language, path, packageName = "" }: Unit): string[] {
  return language === "go" ? [`go ${posix.dirname(path)}`] : language === "java" ? [`java ${packageName}`] : [];
}

function packageFrom(units: Unit[]): Package | undefined {
  if (units.length === 0) return undefined;
  const names = new Multimap<string, Expression>();
  for (const unit of units) for (const [name, value] of fileOf(unit).members ?? []) names.add(name, value);
  const methods = new Multimap<Definition, Definition>();
  for (const method of units.flatMap(({ definitions }) => definitions.filter(({ receiver }) => receiver))) {
    for (const owner of names.get(method.receiver ?? "")) if (owner.kind === "class") methods.add(owner, method);
  }
  return { kind: "package", name: units[0]?.packageName?.replace(/_test$/, ""), names, methods };
}
