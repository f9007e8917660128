import { shellWord } from "../../../../lib/shell.ts";
import { type Guess, guess, inTurn, optional, present } from "../detection.ts";
import type { Folder } from "../folder.ts";
import { fittingLines } from "../toolchain.ts";
import type { PythonManifest } from "./manifest.ts";

/** Old releases set no upper bound on these companions, whose later versions break them. */
const companions: [release: RegExp, bounds: string[]][] = [
  [/^flask ?[=~]= ?[01]\./m, ["jinja2<3.1", "itsdangerous<2.1", "werkzeug<2.1", "markupsafe<2.1"]],
  [/^flask ?== ?2\.[01]\b/m, ["werkzeug<2.1"]],
  [/^flask ?== ?2\.2\b/m, ["werkzeug<3"]],
  [/^passlib\b/m, ["bcrypt<5"]],
  [/^flask.sqlalchemy ?== ?2\./m, ["sqlalchemy<1.4"]],
];

/** Packages that a project with no list of them is seen to import. */
const wellKnown: Record<string, string> = {
  ...Object.fromEntries(
    "django flask flask_sqlalchemy flask_login flask_cors flask_wtf flask_migrate flask_bcrypt flask_restful fastapi pydantic sqlmodel sqlalchemy markdown bottle aiohttp tornado requests httpx jinja2 click typer rich"
      .split(" ")
      .map((name) => [name, name]),
  ),
  yaml: "pyyaml",
  dotenv: "python-dotenv",
  PIL: "pillow",
  bs4: "beautifulsoup4",
  jwt: "pyjwt",
  rest_framework: "djangorestframework",
};

const pip = (requirements: string[]) =>
  requirements.length > 0 && `pip install ${[...new Set(requirements)].map(shellWord).join(" ")}`;

/** One pin that does not build on this Python must not cost the rest. If the app needs it, its start will say so. */
const oneByOne = (files: string[]) =>
  String.raw`for list in ${files.map(shellWord).join(" ")}; do tr -cd '\n -~' < "$list"; echo; done | sed -n 's/ *[#\\].*//; s/^psycopg2$/&-binary/; s/^psycopg2\([=<>~]\)/psycopg2-binary\1/; /^[A-Za-z]/p' | while read -r one; do pip install "$one" || pip install "$(echo "$one" | sed 's/==/>=/')" || true; done`;

/** Under pyenv, a .python-version that names a version which is not installed leaves a project with no Python. */
const anyVenv = 'python3 -m venv --clear .venv || (cd / && python3 -m venv --clear "$OLDPWD/.venv")';

/** The usual Python where it fits, or else one that does or is next to it, from PATH or pyenv. */
function makeVenv({ python }: PythonManifest): string {
  const lines = python ? fittingLines({ runtime: "python", wanted: python }) : [];
  if (lines.length === 0) return anyVenv;
  const usual = `$(python3 -V | grep -Fow ${lines.map((line) => `-e ${line}`).join(" ")})`;
  const minor = Number(lines[0]?.slice("3.".length));
  const nearest = lines.length === 1 ? [`3.${minor + 1}`, `3.${minor - 1}`] : [];
  return `for v in ${[usual, ...lines, ...nearest].join(" ")}; do PYENV_VERSION=$v python$v -m venv --clear .venv && break; done || ${anyVenv}`;
}

/** These build tools read a package's version from git, which a side does not have. */
const versionVariables: [tool: RegExp, name: string][] = [
  [/setuptools.scm|hatch.vcs/, "SETUPTOOLS_SCM_PRETEND_VERSION"],
  [/source ?= ?"scm"/, "PDM_BUILD_SCM_VERSION"],
  [/poetry.dynamic.versioning/, "POETRY_DYNAMIC_VERSIONING_BYPASS"],
  [/uv.dynamic.versioning/, "UV_DYNAMIC_VERSIONING_BYPASS"],
  [/\bpbr\b/, "PBR_VERSION"],
];

const pins = ".venv/pins.txt";

/** Commands that print a lockfile's versions, which then come from the side's own index, for the Python that is there. */
const pinsOf: Record<string, string> = {
  "uv.lock": "pip install --quiet uv && uv export --frozen --no-hashes --no-emit-project --python python3",
  "poetry.lock": `awk -F'"' '/^name = / {name = $2} /^version = / && !seen[name]++ {print name "==" $2}' poetry.lock`,
  "Pipfile.lock": `awk -F'"' '/": [{]/ {name = $2} /"version": "==/ && !seen[name]++ {print name $4}' Pipfile.lock`,
};

/** Everything goes into .venv, whose programs come first on a side's PATH. `tools` are what the commands need. */
export function pythonInstall(
  folder: Folder,
  manifest: PythonManifest,
  tools: string[],
  isServer: boolean,
): Guess | undefined {
  const { developmentFile, development, packageFile, extras } = manifest;
  const list = manifest.requirementsFiles[0] ?? manifest.listed?.from;
  const from = list ?? packageFile ?? "the imports";
  const itself = shellWord(extras.length > 0 ? `.[${extras.join(",")}]` : ".");
  const version = versionVariables
    .flatMap(([tool, name]) => (tool.test(manifest.text) ? `${name}=999.0 ` : []))
    .join("");
  const installItself = guess(
    packageFile && `${version}pip install --ignore-requires-python --editable ${itself}`,
    packageFile ?? from,
  );
  const needsItself = !list || (Object.keys(manifest.scripts).length > 0 && !isServer);
  const steps = present([
    dependencies(folder, manifest) ?? guess(!packageFile && pip(imported(folder)), from),
    needsItself ? installItself : optional(installItself),
    optional(guess(developmentFile && `pip install -r ${shellWord(developmentFile)}`, developmentFile ?? from)),
    optional(guess(pip(development), from)),
    guess(pip(tools), from),
  ]);
  return steps.length > 0 || folder.has(".python-version")
    ? inTurn(guess(makeVenv(manifest), from), ...steps)
    : undefined;
}

function dependencies(folder: Folder, { requirementsFiles, listed, text }: PythonManifest): Guess | undefined {
  const [file] = requirementsFiles;
  if (listed && (!file || folder.has("uv.lock"))) {
    const lockfile = folder.first(...Object.keys(pinsOf));
    const wanted = listed.requirements
      .map((one) => shellWord(one.replace(/^psycopg2(?![\w-])/, "psycopg2-binary")))
      .join(" ");
    const installer =
      lockfile === "uv.lock" ? `uv pip install --no-config --python .venv -r ${pins}` : `pip install -c ${pins} "$@"`;
    const attempts = present([
      lockfile && `(${pinsOf[lockfile]} > ${pins} && ${installer})`,
      'pip install "$@"',
      'for one; do pip install "$one" || true; done',
    ]);
    return guess(`set -- ${wanted}; ${attempts.join(" || ")}`, lockfile ?? listed.from);
  }
  if (!file) return undefined;
  const bounds = companions
    .flatMap(([release, bounds]) => (release.test(text) ? bounds : []))
    .filter((bound) => !new RegExp(`^${bound.replace(/<.*/, "")} ?[=<>~]`, "m").test(text));
  const atOnce = ["pip install -r", ...[file, ...bounds].map(shellWord)].join(" ");
  const singly = present([oneByOne(requirementsFiles), pip(bounds)]).join("; ");
  return guess(`${atOnce} || { ${singly}; }`, file);
}

function imported(folder: Folder): string[] {
  const modules = folder.own(/\.py$/).flatMap((path) => [...folder.text(path).matchAll(/^(?:from|import) (\w+)/gm)]);
  return modules.flatMap(([, name = ""]) => (Object.hasOwn(wellKnown, name) ? (wellKnown[name] ?? []) : []));
}
