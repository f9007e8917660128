import { shellWord } from "../../../../lib/shell.ts";
import { type Guess, guess, inTurn, optional, present } from "../detection.ts";
import type { Folder } from "../folder.ts";
import type { PythonManifest } from "./manifest.ts";

/** Old releases set no upper bound on these companions, whose later versions break them. */
const companions: [release: RegExp, bounds: string[]][] = [
  [/^flask ?== ?[01]\./m, ["jinja2<3.1", "itsdangerous<2.1", "werkzeug<2.1", "markupsafe<2.1"]],
  [/^flask ?== ?2\.[01]\b/m, ["werkzeug<2.1"]],
  [/^flask ?== ?2\.2\b/m, ["werkzeug<3"]],
  [/^flask.sqlalchemy ?== ?2\./m, ["sqlalchemy<1.4"]],
];

/** Packages that a project with no list of them is seen to import. */
const wellKnown: Record<string, string> = {
  ...Object.fromEntries(
    "django flask flask_sqlalchemy flask_login flask_cors flask_wtf fastapi sqlalchemy bottle aiohttp tornado requests httpx jinja2 click typer rich"
      .split(" ")
      .map((name) => [name, name]),
  ),
  yaml: "pyyaml",
  dotenv: "python-dotenv",
};

const pip = (requirements: string[]) =>
  requirements.length > 0 && `pip install ${[...new Set(requirements)].map(shellWord).join(" ")}`;

/** One pin that does not build on this Python must not cost the rest. If the app needs it, its start will say so. */
const oneByOne = (file: string) =>
  String.raw`tr -d '\0\r\376\377' < ${shellWord(file)} | sed -n 's/ *[#\\].*//; s/^psycopg2=/psycopg2-binary=/; /^[A-Za-z]/p' | while read -r one; do pip install "$one" || pip install "$(echo "$one" | sed 's/==/>=/')" || true; done`;

/** Under pyenv, a .python-version that names a version which is not installed leaves a project with no Python. */
const makeVenv = 'python3 -m venv --clear .venv || (cd / && python3 -m venv --clear "$OLDPWD/.venv")';

const pins = ".venv/pins.txt";

/** Commands that print a lockfile's versions, which then come from the side's own index, for the Python that is there. */
const pinsOf: Record<string, string> = {
  "uv.lock": "pip install --quiet uv && uv export --frozen --no-hashes --no-emit-project --python python3",
  "poetry.lock": `awk -F'"' '/^name = / {name = $2} /^version = / {print name "==" $2}' poetry.lock`,
  "Pipfile.lock": `awk -F'"' '/": [{]/ {name = $2} /"version": "==/ && !seen[name]++ {print name $4}' Pipfile.lock`,
};

/** Everything goes into .venv, whose programs come first on a side's PATH. `tools` are what the commands need. */
export function pythonInstall(folder: Folder, manifest: PythonManifest, tools: string[]): Guess | undefined {
  const { developmentFile, development, packageFile, extras } = manifest;
  const from = manifest.requirementsFile ?? manifest.listed?.from ?? packageFile ?? "the imports";
  const itself = shellWord(extras.length > 0 ? `.[${extras.join(",")}]` : ".");
  const installItself = guess(
    packageFile && `pip install --ignore-requires-python --editable ${itself}`,
    packageFile ?? from,
  );
  const needsItself = Object.keys(manifest.scripts).length > 0 || !(manifest.requirementsFile ?? manifest.listed);
  const steps = present([
    dependencies(folder, manifest) ?? guess(!packageFile && pip(imported(folder)), from),
    needsItself ? installItself : optional(installItself),
    optional(guess(developmentFile && `pip install -r ${shellWord(developmentFile)}`, developmentFile ?? from)),
    optional(guess(pip(development), from)),
    guess(pip(tools), from),
  ]);
  return steps.length > 0 || folder.has(".python-version") ? inTurn(guess(makeVenv, from), ...steps) : undefined;
}

function dependencies(folder: Folder, { requirementsFile: file, listed, text }: PythonManifest): Guess | undefined {
  if (listed && (!file || folder.has("uv.lock"))) {
    const lockfile = folder.first(...Object.keys(pinsOf));
    const wanted = listed.requirements.map(shellWord).join(" ");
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
  return guess(`${["pip install -r", ...[file, ...bounds].map(shellWord)].join(" ")} || ${oneByOne(file)}`, file);
}

function imported(folder: Folder): string[] {
  const modules = folder.own(/\.py$/).flatMap((path) => [...folder.text(path).matchAll(/^(?:from|import) (\w+)/gm)]);
  return modules.flatMap(([, name = ""]) => (Object.hasOwn(wellKnown, name) ? (wellKnown[name] ?? []) : []));
}
