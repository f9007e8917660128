import { shellWord } from "../../../../lib/shell.ts";
import { blank, type Detector, type Guess, guess, inTurn, optional } from "../detection.ts";
import { type Folder, preferring } from "../folder.ts";

export const pythonFile = /^[\w/-]+\.py$/;
const entryNames = ["wsgi", "asgi", "app", "main", "server", "run", "application", "api", "__init__"];
const mainBlock = /^if __name__ ?== ?["']__main__["'] ?:/m;
export const factory = /^def ((?:create|make)_app)\(/m;

export const listens =
  /\bserve_forever\(|\b(uvicorn|bottle)\.run\(|\brun_(app|simple)\(|\b(app|application|socketio)\.(run|listen)\(|^ *run\(.{0,80}\bport=|\bwaitress\b/m;

export const dotted = (path: string) => path.replace(/(\/__init__)?\.py$/, "").replaceAll("/", ".");

/** A file inside a package is run as a module, or its imports would fail. */
export function runFile(folder: Folder, from: string): Guess {
  const isInPackage = from.includes("/") && folder.has(from.replace(/[^/]+$/, "__init__.py"));
  if (!isInPackage) return { value: `python3 ${shellWord(from)}`, from };
  const path = from.startsWith("src/") ? "PYTHONPATH=src " : "";
  return { value: `${path}python3 -m ${dotted(from.replace(/^src\//, "")).replace(/\.__main__$/, "")}`, from };
}

/** The file that makes the app: one that holds it in a variable comes before a factory. */
export function findApp(folder: Folder, maker: string): { from: string; variable?: string } | undefined {
  if (folder.own(pythonFile, new RegExp(`\\b${maker}\\(`)).length === 0) return undefined;
  const holder = new RegExp(`^(\\w+)(?:: ?\\w+)? ?= ?(?:\\w+\\.)?(?:${maker}|(?:create|make|get)_app\\w*)\\(`, "m");
  const [from] = [holder, factory].flatMap((sign) => preferring(entryNames, folder.own(pythonFile, sign)));
  return from ? { from, variable: holder.exec(folder.text(from))?.[1] } : undefined;
}

/** The framework's own command has no reloader, but it would skip what a main block prepares. */
export function inBestOrder(folder: Folder, from: string, command: Guess): Guess[] {
  const [script] = preferring(entryNames, folder.own(pythonFile, mainBlock)).filter((path) =>
    listens.test(folder.text(path)),
  );
  if (!script) return [command];
  const block = folder.text(script).split(mainBlock)[1] ?? "";
  const prepares = /^\s{1,12}(?!print\b)[\w.]+(?<!\.run)\(/m.test(block);
  const isSameApp = script === from || !script.includes("/");
  return prepares && isSameApp ? [runFile(folder, script), command] : [command, runFile(folder, script)];
}

export function dataScripts(folder: Folder): Guess | undefined {
  const [create] = folder.own(/^(scripts\/)?((init|create|setup)_?(db|database|tables)|db_(create|init|setup))\.py$/);
  const [seed] = folder.own(/^(scripts\/)?(seed|populate)(_\w+)?\.py$/);
  const run = (path?: string) => (path ? guess(`PYTHONPATH=. python3 ${path}`, path) : undefined);
  return inTurn(
    guess(folder.has("alembic.ini") && "alembic upgrade head", "alembic.ini"),
    run(create),
    optional(run(seed)),
  );
}

export const detectPlainServer: Detector = (folder) => {
  const runsAsScript = (path: string) =>
    !path.includes("/") || mainBlock.test(folder.text(path)) || path.endsWith("__main__.py");
  const listening = folder.own(pythonFile, listens);
  const launchers = listening.length > 0 ? folder.own(/^(main|run|app|server)\.py$|^[^/]+\/__main__\.py$/) : [];
  const scripts = new Set([...preferring(entryNames, listening.filter(runsAsScript)), ...launchers]);
  const starts = [...scripts].slice(0, 2).map((path) => runFile(folder, path));
  return starts.length > 0 ? { ...blank("Python"), migrate: dataScripts(folder), starts } : undefined;
};
