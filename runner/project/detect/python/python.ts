import { posix } from "node:path";
import { blank, type Detection, type Detector, type Guess, guess, present } from "../detection.ts";
import type { Folder } from "../folder.ts";
import { scriptPrograms } from "../scripts.ts";
import { withServedCommand } from "../served-command.ts";
import { detectDjango } from "./django.ts";
import { detectFastApi } from "./fastapi.ts";
import { detectFlask } from "./flask.ts";
import { pythonInstall } from "./install.ts";
import { type PythonManifest, pythonManifest } from "./manifest.ts";
import { detectPlainServer, listens, runFile } from "./servers.ts";

const servers = [detectDjango, detectFastApi, detectFlask, detectPlainServer];
const launcher = /^(start|dev|serve|server|run)$/;

export const detectPython: Detector = (folder) => {
  const manifest = pythonManifest(folder);
  const isHere = manifest.text !== "" || folder.own(/^[^/]+\.py$|^(src\/)?[^/]+\/__(init|main)__\.py$/).length > 0;
  if (!isHere) return undefined;

  const server = servers.reduce<Detection | undefined>((found, detect) => found ?? detect(folder), undefined);
  const found = withPrograms(server ?? blank("Python"), folder, manifest);
  const test = testCommand(folder, manifest, found.test);
  const lint = lintCommand(folder, manifest);
  const commands = present([found.starts[0], test, lint]).map(({ value }) => value);
  const procfile = folder.text("Procfile");
  const tools = ["uvicorn", "gunicorn", "pytest", "ruff", "flake8"].filter((tool) =>
    [...commands, procfile].some((command) => command.includes(tool)),
  );
  const isServer = found.starts.length > 0 && !found.serverIsOptional;
  const toolchain = { runtime: "python", wanted: manifest.python } as const;
  return { ...found, toolchain, install: pythonInstall(folder, manifest, tools, isServer), test, lint };
};

function withPrograms(server: Detection, folder: Folder, { scripts }: PythonManifest): Detection {
  const installed = Object.entries(scripts).map(([name, from]) => [name, { value: name, from }] as const);
  const modules = folder
    .own(/^(src\/)?\w+\/__main__\.py$/)
    .map((path) => [posix.basename(posix.dirname(path)), runFile(folder, path)] as const);
  const declared = Object.fromEntries(installed.length > 0 ? installed : modules);
  const programs = Object.keys(declared).length > 0 ? declared : scriptPrograms(folder, server.starts.length > 0);
  const sources = folder.own(/\.py$/);
  if (server.starts.length === 0) {
    const detection = { ...server, programs };
    return sources.some((path) => listens.test(folder.text(path)))
      ? withServedCommand(detection, folder, sources)
      : detection;
  }
  const isServer = ({ from }: Guess) => server.starts.some((start) => start.from === from);
  const hasSubcommands = Object.values(programs).some(({ from }) =>
    /add_subparsers|sys\.argv\[1/.test(folder.text(from)),
  );
  if (server.stack === "Python" && (installed.length > 0 || hasSubcommands)) {
    return withServedCommand({ ...server, programs }, folder, sources);
  }
  const { starts, build } = withServedCommand({ ...server, programs, starts: [] }, folder, sources);
  const others = Object.entries(programs).filter(([name, program]) => !isServer(program) && !launcher.test(name));
  return { ...server, build, starts: [...server.starts, ...starts], programs: Object.fromEntries(others) };
}

function testCommand(folder: Folder, { text }: PythonManifest, ofFramework?: Guess): Guess | undefined {
  const files = folder.paths.filter(
    (path) => /(^|\/)(test_?[^/]*|[^/]+_test)\.py$/.test(path) && folder.text(path).includes("def test"),
  );
  const [from] = files;
  if (!from || (ofFramework && !text.includes("pytest-django"))) return ofFramework;
  const isPlain =
    !text.includes("pytest") &&
    files.every((path) => /\bunittest\b/.test(folder.text(path)) && !folder.text(path).includes("pytest"));
  if (!isPlain) return guess(`python3 -m pytest${/^tests?\.py$/.test(from) ? ` ${from}` : ""}`, from);
  const dir = posix.dirname(from);
  const isFound = dir === "." || folder.has(`${dir}/__init__.py`) || !/^\w+$/.test(dir);
  return guess(`python3 -m unittest${isFound ? "" : ` discover -s ${dir}`}`, from);
}

/** Only a linter that the project has set up. */
function lintCommand(folder: Folder, { text }: PythonManifest): Guess | undefined {
  const ruff = folder.first("ruff.toml", ".ruff.toml") ?? (text.includes("[tool.ruff") && "pyproject.toml");
  if (ruff) return guess("ruff check --no-fix .", ruff);
  const flake8 = [".flake8", "setup.cfg", "tox.ini"].find((file) => folder.text(file).includes("[flake8]"));
  return flake8 ? guess("flake8 --extend-exclude .venv", flake8) : undefined;
}
