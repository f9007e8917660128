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

/** Everything goes into .venv, whose programs come first on a side's PATH. `tools` are what the commands need. */
export function pythonInstall(folder: Folder, manifest: PythonManifest, tools: string[]): Guess | undefined {
  const { developmentFile, development, packageFile, extras, text } = manifest;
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
    optional(guess(!folder.has("uv.lock") && pip(development), from)),
    guess(pip(tools.filter((tool) => tool === "pytest" || !text.includes(tool))), from),
  ]);
  return steps.length > 0 ? inTurn(guess("python3 -m venv --clear .venv", from), ...steps) : undefined;
}

function dependencies(folder: Folder, { requirementsFile: file, listed, text }: PythonManifest): Guess | undefined {
  const unlocked = pip(listed?.requirements ?? []);
  if (folder.has("uv.lock") && unlocked) {
    // The lockfile's versions are taken from the side's own index, for the Python that is there.
    const locked =
      "pip install uv && uv export --quiet --frozen --no-hashes --no-emit-project --python python3 -o .venv/locked.txt && uv pip install --no-config --python .venv -r .venv/locked.txt";
    return guess(`(${locked}) || ${unlocked}`, "uv.lock");
  }
  if (!file) return listed && guess(unlocked, listed.from);
  const bounds = companions
    .flatMap(([release, bounds]) => (release.test(text) ? bounds : []))
    .filter((bound) => !new RegExp(`^${bound.replace(/<.*/, "")} ?[=<>~]`, "m").test(text));
  return guess(`${["pip install -r", ...[file, ...bounds].map(shellWord)].join(" ")} || ${oneByOne(file)}`, file);
}

function imported(folder: Folder): string[] {
  const modules = folder.own(/\.py$/).flatMap((path) => [...folder.text(path).matchAll(/^(?:from|import) (\w+)/gm)]);
  return modules.flatMap(([, name = ""]) => (Object.hasOwn(wellKnown, name) ? (wellKnown[name] ?? []) : []));
}
