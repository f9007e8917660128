import { posix } from "node:path";
import { distinct, groupBy } from "../../../lib/lists.ts";
import { stemOf } from "./canonical.ts";
import { type Edit, isTest, movesIn, quote, type Version } from "./edit.ts";
import { type Statement, statementsOf } from "./statements.ts";
import { isSkipMark, undermining } from "./undermining.ts";

/** `file` is the path after the round, where the file is still there. */
type Placed = Statement & { file: string; rank: number };

const namedAsTest = /[._-](test|spec|cy)\.\w+$|^test_|^tests?\.\w+$|(^Test\w*|Tests?)\.java$/;
const shelved =
  /(^|\/)([._](?!_)[^/]*|skip\w*|disabled|ignored?|old|archived?|legacy|fixtures|testdata|node_modules)\/|(^|\/)(\.|_(?!_))[^/]+$|\.(bak|off|skip|disabled|old|orig|txt)$/;

/** How likely a test runner is to pick a file up: 0 no test, 1 shelved, 2 in a folder of tests, 3 named as one. */
const rankOf = (path: string) =>
  !isTest(path) ? 0 : shelved.test(path) ? 1 : namedAsTest.test(posix.basename(path)) ? 3 : 2;

/**
 * Every statement of the tests must still be there, under the same conditions, in a file that is as sure to be run.
 * What is added must not keep them from running. Layout, the names of tests and their files do not count.
 */
export async function weakenedTests(edits: Edit[]): Promise<string[]> {
  const renamed = new Map([...movesIn(edits)].map(([from, to]) => [stemOf(from), stemOf(to)]));
  const read = async (version: Version | undefined, file: string, names = new Map<string, string>()) => {
    if (!version || !isTest(version.path)) return [];
    const statements = await statementsOf(version.path, version.text, names);
    return statements.map((statement): Placed => ({ ...statement, file, rank: rankOf(version.path) }));
  };
  const [old, now]: [Placed[], Placed[]] = [[], []];
  for (const { before, after } of edits) {
    const file = (after ?? before)?.path ?? "";
    for (const statement of await read(before, file, renamed)) if (statement.kind !== "import") old.push(statement);
    for (const statement of await read(after, file)) now.push(statement);
  }
  const { lost, kept } = match(old, now);
  const inFile = (list: Placed[], path: string) => list.filter(({ file }) => file === path);
  return edits.flatMap((edit) => {
    const file = (edit.after ?? edit.before)?.path ?? "";
    const losses = describeLosses(edit, inFile(lost, file), inFile(now, file));
    return losses.length > 0 ? losses : undermining(file, inFile(now, file), kept);
  });
}

/** A statement is paired within its own test first, so that the right test is named when one of two twins is gone. */
function match(old: Placed[], now: Placed[]): { lost: Placed[]; kept: Set<Placed> } {
  const kept = new Set<Placed>();
  const byKey = groupBy(now, ({ key }) => key);
  const pair = (statements: Placed[], isNear: (one: Placed, other: Placed) => boolean) =>
    statements.filter((one) => {
      const fits = (other: Placed) => !kept.has(other) && (one.test === undefined || other.rank >= one.rank);
      const twin = byKey.get(one.key)?.find((other) => fits(other) && isNear(one, other));
      if (twin) kept.add(twin);
      return !twin;
    });
  const strays = pair(
    old,
    (one, other) => one.file === other.file && one.test === other.test && one.group === other.group,
  );
  return { lost: pair(strays, () => true), kept };
}

function describeLosses({ before, after }: Edit, lost: Placed[], now: Placed[]): string[] {
  if (!before) return [];
  const isShelved = after && rankOf(after.path) < rankOf(before.path) && rankOf(after.path) < 2;
  if (isShelved || (after && lost.length > 0 && rankOf(after.path) < rankOf(before.path)))
    return [`It renames ${before.path} to ${after.path}, where a test runner may not find it.`];
  if (lost.length === 0) return [];
  if (!after) return [`It deletes ${before.path}, which belongs to the tests.`];
  return distinct(lost, ({ test }) => test).map(({ test, text, kind }) => {
    const opensTest = kind === "test";
    if (test === undefined) return `It changes or removes ${quote(text)} in ${after.path}, on which tests rest.`;
    const name = `the test ${quote(test)} in ${after.path}`;
    const opening = now.find((other) => other.kind === "test" && other.test?.endsWith(test));
    if (!opening)
      return opensTest ? `It deletes or rewrites ${name}.` : `It changes or removes ${quote(text)} of ${name}.`;
    if ([...opening.within, opening.text].some(isSkipMark)) return `It skips ${name}, or the others beside it.`;
    return opensTest ? `It changes when or how ${name} runs.` : `It changes or removes ${quote(text)} in ${name}.`;
  });
}
