import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import picomatch from "picomatch";
import { parseJson, valueAt } from "../../../lib/json.ts";
import { emptyManifest, expandScript, parseManifest } from "../../../runner/project/detect/node/manifest.ts";
import { isTest, quote } from "./edit.ts";

const runnerKeys = ["jest", "mocha", "ava", "tap"];

const manifestIn = (text: string) => parseManifest(text) ?? emptyManifest;

/** The words of each command that a script comes down to. */
const commandsOf = (manifest: string, script: string) =>
  expandScript(manifestIn(manifest), script)
    .split("&&")
    .map((command) => command.split(/[\s"']+/).filter(Boolean))
    .filter((words) => words.length > 0);

export function weakenedManifest(path: string, old: string, now: string): string[] {
  const after = manifestIn(now);
  const scripts = Object.entries(manifestIn(old).scripts)
    .filter(([name, text]) => /^(test|lint|check|e2e)\b/.test(name) && !text.includes("no test specified"))
    .filter(([name]) => !onlyGainsTests(commandsOf(old, name), commandsOf(now, name)))
    .map(([name]) => {
      const what = `the script ${quote(name)} of ${path}`;
      return name in after.scripts
        ? `It changes ${what} to ${quote(expandScript(after, name))}.`
        : `It removes ${what}.`;
    });
  const differs = (key: string) => !isDeepStrictEqual(valueAt(parseJson(old), key), valueAt(parseJson(now), key));
  return [...scripts, ...runnerKeys.filter(differs).map((key) => `It changes the settings of ${key} in ${path}.`)];
}

/** A command that names its files may name more, and be repeated for others. One that names none would be narrowed. */
function onlyGainsTests(before: string[][], after: string[][]): boolean {
  const withoutFiles = (words: string[]) => words.filter((word) => !isTest(word)).join(" ");
  const covers = (now: string[], old: string[]) =>
    isDeepStrictEqual(now, old) ||
    (withoutFiles(now) === withoutFiles(old) &&
      old.some(isTest) &&
      old.every((word) => now.includes(word) && !/ignore|exclude/i.test(word)));
  const runners = ["node", ...before.map(withoutFiles)];
  return (
    before.every((old) => after.some((now) => covers(now, old))) &&
    after.every((now) => runners.includes(withoutFiles(now)))
  );
}

/** Tests that were moved out of the folders or patterns which a manifest's script names. */
export function strandedTests(moves: Map<string, string>, manifests: Map<string, string>): string[] {
  return [...manifests].flatMap(([path, text]) => {
    const globs = commandsOf(text, "test")
      .filter(([program]) => !/^(p?npm|yarn)$/.test(program ?? ""))
      .flatMap((words) => words.slice(1).filter((word) => !word.startsWith("-")))
      .map((word) => posix.join(posix.dirname(path), word).replace(/\/$/, ""));
    const isRun = picomatch(globs.flatMap((glob) => [glob, `${glob}/**`]));
    return [...moves]
      .filter(([from, to]) => isTest(from) && isRun(from) && !isRun(to))
      .map(([from, to]) => `It moves ${from} to ${to}, which the test script of ${path} does not run.`);
  });
}
