import type { Command } from "commander";
import { collect, wholeNumber } from "../options.ts";

const withFolder = (command: Command) => command.argument("[dir]", "the project's folder", ".");
const baseOption = ["--base <ref>", "whose config and documents count (default: the default branch)"] as const;

export function addRulesCommands(program: Command): void {
  const rules = program.command("rules").description("List, add and remove the rules that a change is held to");

  withFolder(rules.command("list", { isDefault: true }))
    .description("List the rules, and all else that is remembered, with where each came from")
    .option(...baseOption)
    .option("--for <file>", "only the rules that hold for this file")
    .option("--json", "print them as JSON")
    .option("--cluster <name>", "a cluster's memory instead, by a WatchedRepository or prr/RUN")
    .option("-n, --namespace <name>", "with --cluster, its namespace (default: that of kubectl's context)")
    .option("--context <name>", "with --cluster, kubectl's context (default: the current one)")
    .action(async (dir, options) => (await import("./list.ts")).listCommand(dir, options));

  withFolder(rules.command("add").argument("<text>", "the rule, in a sentence or two"))
    .description("Add a rule to this machine's memory")
    .option("--path <glob>", "the files that it holds for; may be repeated (default: all)", collect)
    .option("--forbid <code>", "code that breaks it, which is then noted with no model; may be repeated", collect)
    .action(async (text, dir, options) => (await import("./edit.ts")).addCommand(text, dir, options));

  withFolder(rules.command("remove").argument("<id>", "as the list gives it"))
    .description("Remove a rule, a dismissal, a guard, a login or the set-up")
    .option(...baseOption)
    .action(async (id, dir, options) => (await import("./edit.ts")).removeCommand(id, dir, options));

  withFolder(rules.command("learn"))
    .description("Learn from what maintainers have said on the repository's pull requests")
    .option("--pulls <number>", "how many of the latest to read at most (default: 100)", wholeNumber)
    .action(async (dir, options) => (await import("./learn.ts")).learnCommand(dir, options));

  withFolder(program.command("dismiss").argument("<id>", "of a finding or a note"))
    .description("Turn down a finding or a note, for later runs on this machine")
    .requiredOption("--report <path>", "the run's folder, or its report")
    .requiredOption("--reason <text>", "why; later reports show it")
    .action(async (id, dir, options) => (await import("./dismiss.ts")).dismissCommand(id, dir, options));
}
