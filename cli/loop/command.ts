import { type Command, InvalidArgumentError } from "commander";
import { durationPattern, parseDuration } from "../../lib/duration.ts";
import { appCommand, collect, memoryOption, sideCount, wholeNumber } from "../options.ts";
import { type PullName, parsePullName } from "../pull/pull-name.ts";

const maxRounds = 5;

export interface LoopOptions {
  fixWith: string;
  rounds: number;
  fixTimeout: string;
  pr?: PullName;
  prTimeout: string;
  base?: string;
  config?: string;
  out?: string;
  json?: boolean;
  seed?: number;
  telemetry?: string[];
  description?: string;
  maxSides?: number;
  memory: boolean;
  isolation: boolean;
  allowDownload?: string[];
}

function roundCount(text: string): number {
  const count = wholeNumber(text);
  if (count < 1 || count > maxRounds) throw new InvalidArgumentError(`It must be from 1 to ${maxRounds}.`);
  return count;
}

function duration(text: string): string {
  if (!durationPattern.test(text) || parseDuration(text) === 0)
    throw new InvalidArgumentError("It must be a duration such as 90s or 30m.");
  return text;
}

function shellCommand(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError("It must be a shell command.");
  return text;
}

export function addLoopCommand(program: Command): void {
  appCommand(program, "loop")
    .description("Run, hand the findings to your coding agent, check and commit its fix, and run again")
    .argument("[dir]", "the project's folder", ".")
    .requiredOption(
      "--fix-with <command>",
      "a shell command that reads the findings on standard input and edits the files",
      shellCommand,
    )
    .option("--rounds <number>", `how often the command may run, ${maxRounds} at most`, roundCount, maxRounds)
    .option("--fix-timeout <duration>", "for one run of the command", duration, "30m")
    .option("--pr <number or URL>", "push to this pull request, and wait for the cluster's verdict", parsePullName)
    .option("--pr-timeout <duration>", "for one verdict of the cluster", duration, "30m")
    .option("--base <ref>", "the branch that the change would merge into (default: the default branch)")
    .option("--config <file>", "a config for both sides, in place of their trialrun.yaml")
    .option("--out <dir>", "where the reports of all rounds go (default: a new temporary folder)")
    .option("--seed <number>", "the explorers' seed (default: 1)", wholeNumber)
    .option("--telemetry <file or URL>", "production traffic, as for run; may be repeated", collect)
    .option("--description <file>", "what the change is for; a model reads it")
    .option("--max-sides <number>", "how many copies of the app may run at once, with a model (default: 4)", sideCount)
    .addOption(memoryOption())
    .option("--json", "print only the result, as JSON")
    .addHelpText("after", "\nExit codes: 0 at 5/5 with nothing unresolved, 1 otherwise, 3 error.")
    .action(async (dir, options) => {
      process.exitCode = await (await import("./main.ts")).loopCommand(dir, options);
    });
}
