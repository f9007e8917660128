import { posix } from "node:path";
import semver from "semver";
import { parse } from "smol-toml";
import { z } from "zod";
import { type Guess, present } from "../detection.ts";
import type { Folder } from "../folder.ts";
import { wantedPython } from "./version.ts";

const maxLists = 10;
const table = z.record(z.string(), z.unknown()).catch({});
const list = z.array(z.unknown()).catch([]);
const textsIn = (value: unknown) => list.parse(value).filter((item) => typeof item === "string");
const developmentGroup = /^(dev|develop|development|tests?|testing|lint)$/;

/** What a Python project declares, in whichever of the usual files. */
export interface PythonManifest {
  /** The main list, and then those that it includes. */
  requirementsFiles: string[];
  developmentFile?: string;
  /** The file by which pip can install the project itself. */
  packageFile?: string;
  /** Requirements from pyproject.toml or a Pipfile. */
  listed?: { from: string; requirements: string[] };
  development: string[];
  /** Extras of setup.py and setup.cfg that hold development tools. */
  extras: string[];
  scripts: Record<string, string>;
  python?: Guess;
  /** All of those files, in lower case, for asking whether a package is named. */
  text: string;
}

export function pythonManifest(folder: Folder): PythonManifest {
  const pyproject = tomlOf(folder.text("pyproject.toml"));
  const project = table.parse(pyproject.project);
  const poetry = table.parse(table.parse(pyproject.tool).poetry);
  const pipfile = tomlOf(folder.text("Pipfile"));
  const setup = `${folder.text("setup.py")}\n${folder.text("setup.cfg")}`;

  const lists = [
    { from: "pyproject.toml", requirements: [...textsIn(project.dependencies), ...fromTable(poetry.dependencies)] },
    { from: "Pipfile", requirements: fromTable(pipfile.packages) },
  ];
  const groups = [project["optional-dependencies"], pyproject["dependency-groups"], poetry.group]
    .flatMap((named) => Object.entries(table.parse(named)))
    .filter(([name]) => developmentGroup.test(name))
    .flatMap(([, group]) => [...textsIn(group), ...fromTable(table.parse(group).dependencies)]);
  const scripts = [project.scripts, table.parse(project["entry-points"]).console_scripts, poetry.scripts].flatMap(
    (named) => Object.keys(table.parse(named)),
  );
  const isPackage = (project.name ?? poetry.name) !== undefined && ("build-system" in pyproject || scripts.length > 0);
  const range = project["requires-python"] ?? table.parse(poetry.dependencies).python;
  const files = folder.paths.filter((path) =>
    /^(requirements[^/]*(\/[^/]+)?\.txt|pyproject\.toml|Pipfile|setup\.(py|cfg))$/.test(path),
  );
  const usualLists = ["local", "dev", "development", "base"].map((name) => `requirements/${name}.txt`);
  const requirementsFiles = withIncluded(folder, folder.first("requirements.txt", ...usualLists));
  return {
    requirementsFiles,
    developmentFile: folder.paths.find((path) =>
      /^(requirements[-_/](dev|tests?)|(dev|test)[-_]requirements)\.txt$/.test(path),
    ),
    packageFile: isPackage
      ? "pyproject.toml"
      : /\bsetup\(|^\[options\]/m.test(setup)
        ? folder.first("setup.py", "setup.cfg")
        : undefined,
    listed: lists.find(({ requirements }) => requirements.length > 0),
    development: [...groups, ...fromTable(poetry["dev-dependencies"]), ...fromTable(pipfile["dev-packages"])],
    extras: [...new Set([...setup.matchAll(/["'](dev|tests?|testing)["']: *\[/g)].map(([, name = ""]) => name))],
    scripts: Object.fromEntries([
      ...scripts.map((name) => [name, "pyproject.toml"]),
      ...consoleScripts(setup).map((name) => [name, folder.first("setup.py") ?? "setup.cfg"]),
    ]),
    python: wantedPython(folder, range, requirementsFiles),
    text: files.map((path) => folder.text(path).toLowerCase()).join("\n"),
  };
}

function tomlOf(text: string): Record<string, unknown> {
  try {
    return parse(text);
  } catch {
    return {};
  }
}

/** A list of requirements, and the lists that it includes. */
function withIncluded(folder: Folder, file: string | undefined): string[] {
  const files = new Set(present([file]));
  for (const path of files) {
    for (const [, name = ""] of folder.text(path).matchAll(/^(?:-r|--requirement)[ =]*(\S+)/gm)) {
      const included = posix.join(posix.dirname(path), name);
      if (folder.has(included) && files.size < maxLists) files.add(included);
    }
  }
  return [...files];
}

/** Poetry's and Pipenv's tables, as requirements for pip. */
function fromTable(dependencies: unknown): string[] {
  return Object.entries(table.parse(dependencies)).flatMap(([name, spec]) => {
    const { version = spec, extras, optional, markers, path, git, url, file } = table.parse(spec);
    // In the index, the name of a package from elsewhere may be a stranger's.
    if (name === "python" || optional || path || git || url || file) return [];
    const withExtras = textsIn(extras).length > 0 ? `${name}[${textsIn(extras).join(",")}]` : name;
    const condition = typeof markers === "string" ? `; ${markers}` : "";
    return [withExtras + pipRange(typeof version === "string" ? version : "") + condition];
  });
}

function pipRange(version: string): string {
  if (version.includes("|")) return "";
  if (/^(\^|~(?!=))/.test(version)) return semver.validRange(version)?.replace("-0", "").replace(" ", ",") ?? "";
  return /^\d/.test(version) ? `==${version}` : version.replace(/^\*$/, "");
}

function consoleScripts(setup: string): string[] {
  const start = setup.indexOf("console_scripts");
  const section = start < 0 ? "" : setup.slice(start + "console_scripts".length, start + 1000);
  return [...section.matchAll(/([\w.-]{1,60}) ?= ?[\w.]{1,100}:\w/g)].map(([, name = ""]) => name);
}
