import { posix } from "node:path";
import { shellWord } from "../../../../lib/shell.ts";
import { blank, type Detector, type Guess, guess, inTurn, optional } from "../detection.ts";
import { type Folder, preferring } from "../folder.ts";
import { mentions, readmeOf } from "../readme.ts";
import { readEnvFile } from "../variables/env-file.ts";

const pythonFile = /^[\w/-]+\.py$/;
const entryNames = ["wsgi", "asgi", "app", "main", "server", "run", "application", "api", "__init__"];
const mainBlock = /^if __name__ ?== ?["']__main__["'] ?:/m;
const factory = /^def ((?:create|make)_app)\(/m;

export const listens =
  /\bserve_forever\(|\b(uvicorn|bottle)\.run\(|\brun_(app|simple)\(|\b(app|application|socketio)\.(run|listen)\(|^ *run\(.{0,80}\bport=|\bwaitress\b/m;

const dotted = (path: string) => path.replace(/(\/__init__)?\.py$/, "").replaceAll("/", ".");

/** The folders that a file's imports may start at. One that has what it imports comes first. */
function importRoots(folder: Folder, from: string): string[] {
  const above = from.split("/").slice(0, from.endsWith("/__init__.py") ? -2 : -1);
  const roots = [".", ...above.map((_, index) => above.slice(0, index + 1).join("/"))];
  const imported = [...folder.text(from).matchAll(/^(?:from|import) (\w+)/gm)].slice(0, 100);
  const rank = (root: string) =>
    imported.some(
      ([, name]) => folder.has(`${root}/${name}.py`) || folder.within(`${root}/${name}`).own(pythonFile).length > 0,
    )
      ? 2
      : Number(root === "src");
  return roots.toSorted((a, b) => rank(b) - rank(a)).slice(0, 2);
}

/** A file inside a package is run as a module, or its imports would fail. */
export function runFile(folder: Folder, from: string): Guess {
  const isInPackage = from.includes("/") && folder.has(from.replace(/[^/]+$/, "__init__.py"));
  if (!isInPackage) return { value: `python3 ${shellWord(from)}`, from };
  const path = from.startsWith("src/") ? "PYTHONPATH=src " : "";
  return { value: `${path}python3 -m ${dotted(from.replace(/^src\//, "")).replace(/\.__main__$/, "")}`, from };
}

/** The file that makes the app: one that holds it in a variable comes before a factory. */
function findApp(folder: Folder, maker: string): { from: string; variable?: string } | undefined {
  if (folder.own(pythonFile, new RegExp(`\\b${maker}\\(`)).length === 0) return undefined;
  const holder = new RegExp(`^(\\w+)(?:: ?\\w+)? ?= ?(?:\\w+\\.)?(?:${maker}|(?:create|make|get)_app\\w*)\\(`, "m");
  const [from] = [holder, factory].flatMap((sign) => preferring(entryNames, folder.own(pythonFile, sign)));
  return from ? { from, variable: holder.exec(folder.text(from))?.[1] } : undefined;
}

/** The framework's own command has no reloader, but it would skip what a main block prepares. */
function inBestOrder(folder: Folder, from: string, command: Guess): Guess[] {
  const [script] = preferring(entryNames, folder.own(pythonFile, mainBlock)).filter((path) =>
    listens.test(folder.text(path)),
  );
  if (!script) return [command];
  const block = folder.text(script).split(mainBlock)[1] ?? "";
  const prepares = /^\s{1,12}(?!print\b)[\w.]+(?<!\.run)\(/m.test(block);
  const isSameApp = script === from || !script.includes("/");
  return prepares && isSameApp ? [runFile(folder, script), command] : [command, runFile(folder, script)];
}

function dataScripts(folder: Folder): Guess | undefined {
  const [create] = folder.own(/^(scripts\/)?((init|create|setup)_?(db|database|tables)|db_(create|init|setup))\.py$/);
  const [seed] = folder.own(/^(scripts\/)?(seed|populate)(_\w+)?\.py$/);
  const run = (path?: string) => (path ? guess(`PYTHONPATH=. python3 ${path}`, path) : undefined);
  return inTurn(
    guess(folder.has("alembic.ini") && "alembic upgrade head", "alembic.ini"),
    run(create),
    optional(run(seed)),
  );
}

function migrations(folder: Folder): Guess | undefined {
  const [from] = folder.own(/^([\w-]+\/)*migrations\/alembic\.ini$/);
  const dir = from && posix.dirname(from);
  return from ? guess(`flask db upgrade${dir === "migrations" ? "" : ` --directory ${dir}`}`, from) : undefined;
}

/** Many a README leaves this to its reader, in a shell. */
function tablesOfModels(folder: Folder): Guess | undefined {
  const [from] = folder.own(pythonFile, /\bSQLAlchemy\(/);
  if (!from || folder.has("alembic.ini") || folder.own(pythonFile, /\.create_all\(/).length > 0) return undefined;
  return guess(`echo 'e = app.extensions["sqlalchemy"]; getattr(e, "db", e).create_all()' | flask shell`, from);
}

export const detectFlask: Detector = (folder) => {
  const app = findApp(folder, "Flask");
  if (!app) return undefined;
  const { from, variable = "app" } = app;
  const readme = readmeOf(folder);
  const target = from.replace(/\/__init__\.py$/, "") + (variable === "app" ? "" : `:${variable}`);
  const named = readEnvFile(folder.text(".flaskenv")).get("FLASK_APP");
  const commands = folder
    .own(pythonFile, /\.command\(/)
    .flatMap((path) => [
      ...folder
        .text(path)
        .matchAll(
          /@(?:click|\w+\.cli)\.command\((?:(?:name=)?["']([\w-]+)["'])?[^\n]{0,300}\n(?:@[^\n]{0,300}\n){0,5}\s{0,12}(?:def (\w+))?/g,
        ),
    ])
    .map(([, name, called = ""]) => name ?? called.replace(/_command$/, "").replaceAll("_", "-"));
  const flask = (sign: RegExp) => {
    const name = [...commands, ...mentions(readme, /^flask (?:--app \S+ )?([\w-]+)$/)].find((one) => sign.test(one));
    return guess(name && `flask ${name}`, from);
  };
  return {
    ...blank("Flask"),
    env: { FLASK_APP: named ? { value: named, from: ".flaskenv" } : { value: target, from } },
    migrate: inTurn(
      migrations(folder) ??
        flask(/^((init|create|setup)[-_]?(db|database|tables|all)|db[-_](init|create))$/) ??
        tablesOfModels(folder),
      dataScripts(folder),
      optional(flask(/^(seed|populate|forge)([-_]\w+)?$/)),
    ),
    starts: inBestOrder(folder, from, { value: 'flask run --no-reload --port "$PORT"', from }),
  };
};

export const detectFastApi: Detector = (folder) => {
  const app = findApp(folder, "(?:FastAPI|Starlette)");
  if (!app) return undefined;
  const { from, variable } = app;
  const callable = variable ?? `${factory.exec(folder.text(from))?.[1]} --factory`;
  const [first, ...others] = importRoots(folder, from).map((root) => {
    const target = `${dotted(posix.relative(root, from))}:${callable}`;
    return { value: `uvicorn ${root === "." ? "" : `--app-dir ${root} `}${target} --port "$PORT"`, from };
  });
  const starts = first ? [...inBestOrder(folder, from, first), ...others] : [];
  return { ...blank("FastAPI"), migrate: dataScripts(folder), starts };
};

export const detectPlainServer: Detector = (folder) => {
  const runsAsScript = (path: string) =>
    !path.includes("/") || mainBlock.test(folder.text(path)) || path.endsWith("__main__.py");
  const listening = folder.own(pythonFile, listens);
  const launchers = listening.length > 0 ? folder.own(/^(main|run|app|server)\.py$|^[^/]+\/__main__\.py$/) : [];
  const scripts = new Set([...preferring(entryNames, listening.filter(runsAsScript)), ...launchers]);
  const starts = [...scripts].slice(0, 2).map((path) => runFile(folder, path));
  return starts.length > 0 ? { ...blank("Python"), migrate: dataScripts(folder), starts } : undefined;
};
