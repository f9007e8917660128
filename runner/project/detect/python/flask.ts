import { posix } from "node:path";
import { blank, type Detector, type Guess, guess, inTurn, optional } from "../detection.ts";
import type { Folder } from "../folder.ts";
import { readmeMatches, readmeOf } from "../readme.ts";
import { readEnvFile } from "../variables/env-file.ts";
import { dataScripts, findApp, inBestOrder, pythonFile } from "./servers.ts";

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
    const name = [...commands, ...readmeMatches(readme, /^flask (?:--app \S+ )?([\w-]+)$/)].find((one) =>
      sign.test(one),
    );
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
