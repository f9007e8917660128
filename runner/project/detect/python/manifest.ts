import { parse } from "smol-toml";
import { z } from "zod";
import { type Guess, guess, present } from "../detection.ts";
import type { Folder } from "../folder.ts";

const table = z.record(z.string(), z.unknown()).catch({});
const list = z.array(z.unknown()).catch([]);
const textsIn = (value: unknown) => list.parse(value).filter((item) => typeof item === "string");
const developmentGroup = /^(dev|develop|development|tests?|testing|lint)$/;

/** What a Python project declares, in whichever of the usual files. */
export interface PythonManifest {
  requirementsFile?: string;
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
  return {
    requirementsFile: folder.first(
      "requirements.txt",
      ...["local", "dev", "development", "base"].map((name) => `requirements/${name}.txt`),
    ),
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
    python: present([
      guess(typeof range === "string" && semverRange(range), "pyproject.toml"),
      ...[".python-version", "runtime.txt"].map((file) => guess(/3\.\d+/.exec(folder.text(file))?.[0], file)),
    ])[0],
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

/** Poetry's and Pipenv's tables, as requirements for pip. */
function fromTable(dependencies: unknown): string[] {
  return Object.entries(table.parse(dependencies)).flatMap(([name, spec]) => {
    const { version = spec, extras, optional } = table.parse(spec);
    if (name === "python" || optional) return [];
    const withExtras = textsIn(extras).length > 0 ? `${name}[${textsIn(extras).join(",")}]` : name;
    return [withExtras + pipRange(typeof version === "string" ? version : "")];
  });
}

function pipRange(version: string): string {
  const [, sign, major = "", minor = "0"] = /^([~^]?)(\d+)(?:\.(\d+))?/.exec(version) ?? [];
  if (sign === undefined) return /^[<>=!~]/.test(version) ? version : "";
  if (sign === "") return `==${version}`;
  const below = sign === "^" && major !== "0" ? Number(major) + 1 : `${major}.${Number(minor) + 1}`;
  return `>=${version.slice(1)},<${below}`;
}

const semverRange = (range: string) =>
  range
    .replace(/!=[^,]*/g, "")
    .replace(/~= *(\d+\.\d+\.)/, "~$1")
    .replace("~=", "^")
    .replace("==", "")
    .replaceAll(",", " ");

function consoleScripts(setup: string): string[] {
  const start = setup.indexOf("console_scripts");
  const section = start < 0 ? "" : setup.slice(start + "console_scripts".length, start + 1000);
  return [...section.matchAll(/([\w.-]{1,60}) ?= ?[\w.]{1,100}:\w/g)].map(([, name = ""]) => name);
}
