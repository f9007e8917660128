import { createRequire } from "node:module";
import { Command, Option } from "commander";
import { addDoctorCommand } from "./doctor/command.ts";
import { addLoopCommand } from "./loop/command.ts";
import { addMcpCommand } from "./mcp/command.ts";
import { agentOption, localCommand, trialCommand } from "./options.ts";
import { pullOption } from "./pull/pull-name.ts";
import { addRulesCommands } from "./rules/command.ts";
import { addSchemaCommand } from "./schema/command.ts";
import { addSkillCommand } from "./skill/command.ts";

const { version } = createRequire(import.meta.url)("#package") as { version: string };

/** Every command with its options. What a command does is loaded when it is used, so that --help stays quick. */
export function createProgram(): Command {
  const program = new Command("trialrun")
    .description("Runs a change and its merge base, and reports what broke, with proof.")
    .version(version)
    .showHelpAfterError("Run with --help to see the options.")
    .exitOverride();
  addRunCommands(program);
  addLoopCommand(program);
  addSkillCommand(program);
  addInitCommand(program);
  addSchemaCommand(program);
  addGraphCommands(program);
  addMcpCommand(program);
  addRulesCommands(program);
  addDoctorCommand(program);
  addClusterCommands(program);
  return program;
}

const clusterOptions = () => [
  new Option("-n, --namespace <name>", "the run's namespace (default: that of kubectl's context)"),
  new Option("--context <name>", "kubectl's context (default: the current one)"),
];

function addRunCommands(program: Command): void {
  const withClusterOnly = [
    ...clusterOptions(),
    new Option("--repository <url>", "what the cluster's policy knows the project as (default: the remote origin)"),
    new Option("--use-logins", "lets the operator's registry logins serve this code, which must be no stranger's"),
    new Option("--timeout <duration>", "for the whole run (default: 20m)"),
    new Option("--keep-for <duration>", "leaves head up after the verdict, for trialrun open"),
  ];

  const run: Command = trialCommand(program, "run")
    .description("Build and start head and base, drive both, and report what the change broke")
    .addOption(pullOption())
    .option("--base <ref>", "the branch that the change would merge into (default: the default branch)")
    .option("--description <file>", "what the change is for, as a pull request would say it; a model reads it")
    .addOption(
      new Option("--cluster", "run it on the cluster of kubectl's context").conflicts([
        "seed",
        "telemetry",
        "description",
        "maxSides",
        "allowDownload",
        "isolation",
        "cache",
      ]),
    )
    .addHelpText("after", "\nExit codes: 0 passed or skipped, 1 failed, 2 inconclusive, 3 error.")
    .action(async (dir, options) => {
      const misplaced = withClusterOnly.find((option) => options[option.attributeName()] !== undefined);
      if (misplaced && !options.cluster) run.error(`error: option '${misplaced.long}' needs --cluster`);
      process.exitCode = await (await import("./run.ts")).runCommand(dir, options);
    });
  for (const option of withClusterOnly) run.addOption(option.helpGroup("With --cluster:"));

  trialCommand(program, "review")
    .description("Build and start the app as it stands, drive it, and report what fails. It needs no change")
    .requiredOption("--all", "review the whole repository; for a change, use trialrun run")
    .addHelpText("after", "\nExit codes: 0 nothing failed, 1 a failure is confirmed, 2 inconclusive, 3 error.")
    .action(async (dir, options) => {
      process.exitCode = await (await import("./run.ts")).runCommand(dir, options);
    });

  localCommand(program, "replay")
    .description("Replay a finding's reproduction, to see whether it is mended")
    .argument("<file>", "the finding's reproduction.yaml")
    .argument("[dir]", "the project's folder", ".")
    .addOption(pullOption())
    .addOption(agentOption())
    .addHelpText("after", "\nExit codes: 0 the failure is gone, 1 it stands, 2 an earlier step is blocked, 3 error.")
    .action(async (file, dir, options) => {
      process.exitCode = await (await import("./replay.ts")).replayCommand(file, dir, options);
    });
}

function addInitCommand(program: Command): void {
  program
    .command("init")
    .description("Write a trialrun.yaml with what is detected, and what is left out")
    .argument("[dir]", "the project's folder", ".")
    .option("--force", "replace a trialrun.yaml that is there")
    .action(async (dir, options) => {
      process.exitCode = await (await import("./init.ts")).initCommand(dir, options);
    });
}

function addGraphCommands(program: Command): void {
  const graph = program.command("graph").description("Ask the code graph. Nothing is built or started");

  function graphCommand(name: string): Command {
    return graph
      .command(name)
      .option("--head <ref>", "the commit to read (default: the working tree)")
      .option("--json", "print the answer as JSON")
      .option("--no-cache", "parse every file, and keep nothing");
  }

  for (const [question, description] of [
    ["callers", "List what calls, uses or requests something"],
    ["callees", "List what something calls, uses or requests"],
  ] as const) {
    graphCommand(question)
      .description(description)
      .argument("<subject>", 'a name, Class.method, file:name, file:line, a file, or a route such as "GET /orders/7"')
      .argument("[dir]", "the project's folder", ".")
      .action(async (subject, dir, options) => {
        process.exitCode = await (await import("./graph.ts")).relativesCommand(question, subject, dir, options);
      });
  }

  graphCommand("impact")
    .description("List the routes, pages, commands and functions that lead to a change")
    .argument("[dir]", "the project's folder", ".")
    .option("--base <ref>", "the branch that the change would merge into (default: the default branch)")
    .action(async (dir, options) => {
      process.exitCode = await (await import("./graph.ts")).impactCommand(dir, options);
    });
}

/** A command on a PullRequestRun that exists. */
function clusterCommand(program: Command, name: string): Command {
  const command = program.command(name).argument("<run>", "the PullRequestRun's name");
  for (const option of clusterOptions()) command.addOption(option);
  return command;
}

function addClusterCommands(program: Command): void {
  clusterCommand(program, "logs")
    .description("Follow a run on a cluster until its verdict: what it does, and what both sides print")
    .addOption(new Option("--side <name>", "only one side's output").choices(["head", "base"]))
    .addHelpText("after", "\nThe exit code is the verdict's, as for run.")
    .action(async (name, options) => {
      process.exitCode = await (await import("./cluster/logs.ts")).logsCommand(name, options);
    });

  clusterCommand(program, "open")
    .description("Put the head that a run has kept on this machine's localhost")
    .action(async (name, options) => {
      process.exitCode = await (await import("./cluster/open.ts")).openCommand(name, options);
    });
}
