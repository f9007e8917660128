import { type Command, InvalidArgumentError, Option } from "commander";

export const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

export function sideCount(text: string): number {
  if (wholeNumber(text) < 2) throw new InvalidArgumentError("It must be at least 2, for head and base.");
  return Number(text);
}

/** A command that starts the app on this machine. */
export const appCommand = (program: Command, name: string): Command =>
  program
    .command(name)
    .option("--allow-download <host>", "a host that install and build may download from; may be repeated", collect)
    .option("--no-isolation", "run the app without bubblewrap, with your access to files and the network");

/** As `appCommand`, for any commit. */
export const localCommand = (program: Command, name: string): Command =>
  appCommand(program, name)
    .option("--head <ref>", "the commit to try (default: the working tree)")
    .option("--no-cache", "download, install, build and parse everything anew, and keep nothing");

export const agentOption = (): Option => new Option("--agent", "print only compact text for a coding agent");

export const memoryOption = (): Option => new Option("--no-memory", "neither use nor add to this machine's memory");

/** A command that ends in a report. */
export const trialCommand = (program: Command, name: string): Command =>
  localCommand(program, name)
    .argument("[dir]", "the project's folder", ".")
    .option("--config <file>", "a config in place of the project's trialrun.yaml")
    .option("--out <dir>", "where the report and its evidence go (default: a new temporary folder)")
    .option("--seed <number>", "the explorers' seed: another one tries other values (default: 1)", wholeNumber)
    .option("--telemetry <file or URL>", "production traffic: an export, or a Jaeger server; may be repeated", collect)
    .option("--max-sides <number>", "how many copies of the app may run at once, with a model (default: 4)", sideCount)
    .addOption(memoryOption())
    .option("--json", "print only the report, as JSON")
    .addOption(agentOption().conflicts("json"));
