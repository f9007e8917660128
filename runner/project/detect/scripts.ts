import { posix } from "node:path";
import { shellWord } from "../../../lib/shell.ts";
import { blank, type Detection, type Detector, guess } from "./detection.ts";
import type { Folder } from "./folder.ts";
import { readmeOf } from "./readme.ts";

const maxPrograms = 8;
const shebang = /^#! ?\S*\/(?:env +(?:-S +)?)?(bash|sh|zsh|node|python3?|perl|ruby)\b/;
const interpreters: Record<string, string> = { ".sh": "bash", ".py": "python3", ".js": "node", ".mjs": "node" };
const readsArguments = /\b(argparse|sys\.argv|click\.|typer\.|docopt|process\.argv|parseArgs|getopts)/;
const chore =
  /^(\w+[-_])?(install|uninstall|setup|build|deploy|release|publish|bootstrap|configure|entrypoint|tests?|lint|ci|manage|gradlew|mvnw|www|dev|start|run|seed|migrate|db)([-_]\w+)?$/;

/** Scripts that are the project's product: those in bin/ or its README, or else, with no server, those at its root. */
export function scriptPrograms(folder: Folder, isBesideServer = false): Detection["programs"] {
  const shown = new Set(
    readmeOf(folder).commands.flatMap(({ text }) => text.split(" ", 2).map((word) => posix.basename(word))),
  );
  const programs = folder.own(/^((bin|src)\/)?[\w-][\w.-]*$/).flatMap((from) => {
    const { name, base, ext } = posix.parse(from);
    const text = folder.text(from);
    const declared = shebang.exec(text)?.[1];
    const interpreter = declared ?? (readsArguments.test(text) ? interpreters[ext] : undefined);
    const isShown = shown.has(base) || shown.has(name);
    const isProduct = isShown || (from.startsWith("src/") ? false : declared !== undefined || ext === ".py");
    if (!interpreter || !isProduct || chore.test(name)) return [];
    const value = `${interpreter.replace(/^python$/, "python3")} ${shellWord(from)}`;
    return [[shown.has(base) ? base : name, { value, from }] as const];
  });
  const isMeant = ([name, { from }]: (typeof programs)[number]) => shown.has(name) || from.startsWith("bin/");
  const meant = programs.filter(isMeant);
  return Object.fromEntries((meant.length > 0 || isBesideServer ? meant : programs).slice(0, maxPrograms));
}

const makeTest = (folder: Folder) => guess(/^test:/m.test(folder.text("Makefile")) && "make test", "Makefile");

export const detectScripts: Detector = (folder) => {
  const programs = scriptPrograms(folder);
  if (Object.keys(programs).length === 0) return undefined;
  const runner = folder.first("test.sh", "tests.sh", "run-tests.sh", "test/run.sh", "tests/run.sh");
  const test = makeTest(folder) ?? (runner ? guess(`bash ${runner}`, runner) : undefined);
  return { ...blank("scripts"), programs, test };
};
