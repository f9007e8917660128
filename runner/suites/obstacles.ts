import { formatDuration } from "../../lib/duration.ts";
import { describeRefusal, refusedCalls } from "../confirm/refused-calls.ts";
import type { Call } from "../gateway/protocol.ts";
import type { Failed, Pass } from "./pass.ts";

const lacks: [string, RegExp][] = [
  [
    "a database or another server",
    /ECONNREFUSED \S*:(5432|3306|6379|27017|9200|5672|11211|9092)\b|:(5432|3306|6379|27017)\b.{0,40}connection refused|could not connect to server|connection to server (at|on) |Can't (connect to|reach) .{0,20}(MySQL|database) server|Mongo\w{0,20}ServerSelectionError|Docker daemon|container runtime/i,
  ],
  [
    "a browser",
    /Executable doesn't exist|Could not find (Chrom|expected browser)|Failed to launch the browser|No binary for \w+ browser|Cypress (binary is missing|executable not found)|chromedriver/,
  ],
  ["a program that is not installed", /^(\/bin\/)?(ba)?sh: .{1,100}: (command )?not found$|: No module named \w+$/m],
];

const signOfAPass = /\b[1-9]\d* pass(ed|ing)\b|\bpass +[1-9]|^ *(ok |[✔✓] )|^[FEsx]*\.[.FEsx]*$|\.\.\. ok$/m;

/** What the sandbox lacks, going by a failure's own words. */
export const lackBehind = ({ actual, stack = "" }: Pick<Failed, "actual" | "stack">): string | undefined =>
  lacks.find(([, sign]) => sign.test(`${actual}\n${stack}`))?.[0];

/** What kept the tests from saying anything about the code, if anything did. */
export function obstacleTo({ outcome, attempt, failed, output }: Pass): string | undefined {
  if (outcome === "blocked") {
    const observation = attempt.steps[0]?.observation;
    return observation?.stuck
      ? `it did not end in ${formatDuration(observation.deadlineMs)}; raise timeouts.test`
      : "the app did not start again before it";
  }
  const [lack] = failed.map(lackBehind);
  return lack && failed.every(lackBehind) && !signOfAPass.test(output) ? `it needs ${lack}` : undefined;
}

/** It failed before it got to any test. */
export const ranNoTest = ({ outcome, failed, output }: Pass): boolean =>
  outcome === "failed" && failed.every(({ test }) => !test?.title) && !signOfAPass.test(output);

/** A call that we refused and that head makes more often than base, in words. */
export function newRefusal(head: Call[], base: Call[]): string | undefined {
  const [onHead, onBase] = [refusedCalls(head), refusedCalls(base)];
  const count = (calls: Call[], host: string) => calls.filter((call) => call.host === host).length;
  const call = onHead.findLast(({ host }) => count(onHead, host) > count(onBase, host));
  return call && `it calls ${call.host}, and ${describeRefusal(call)}`;
}

const otherTools =
  /\b(eslint|xo|standard|prettier|biome|oxlint|jshint|stylelint|lint|tsc|tsd|flake8|ruff|black|mypy|coverage|c8|nyc)\b/i;
const trace = /^\s+at .+:\d+:\d+\)?$|^Traceback \(most recent call last\)|^panic: /m;

/** Test commands often run a linter or hold coverage to a level too. What those refuse is no broken test. */
export function mayBeAboutStyle(
  { test, stack = "" }: Failed,
  script: string,
  { output }: Pick<Pass, "output">,
): boolean {
  return !test && otherTools.test(`${script}\n${output}`) && !trace.test(stack);
}
