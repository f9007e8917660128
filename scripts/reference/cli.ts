import { type Command, Help } from "commander";
import { slug } from "github-slugger";
import { code, prose, table } from "./markdown.ts";

const help = new Help();

const nameOf = (command: Command): string =>
  command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name();

const runnableIn = (command: Command): Command[] =>
  command.commands.length > 0 ? command.commands.flatMap(runnableIn) : [command];

export function cliPage(program: Command): string[] {
  const commands = runnableIn(program);
  const link = (name: string) => `[${code(name)}](#${slug(name)})`;
  return [
    "# CLI reference",
    "Every command and option, as `--help` gives them. [Using the CLI](../cli.md) explains them, and lists the environment variables.",
    table(
      ["Command", "Purpose"],
      commands.map((command) => [link(nameOf(command)), prose(command.description())]),
    ),
    ...commands.flatMap(section),
  ];
}

function section(command: Command): string[] {
  const rows = [
    ...command.registeredArguments.map((argument) => [argument.name(), help.argumentDescription(argument)]),
    ...command.options
      .filter(({ hidden }) => !hidden)
      .map((option) => [
        option.flags,
        [option.mandatory && "Required:", option.helpGroupHeading, help.optionDescription(option)]
          .filter(Boolean)
          .join(" "),
      ]),
  ].map(([term = "", meaning]) => {
    if (!meaning) throw new Error(`${nameOf(command)}: ${term} has no description.`);
    return [code(term), prose(meaning)];
  });
  return [
    `## ${nameOf(command)}`,
    `${prose(command.description())}.`,
    `\`\`\`text\n${help.commandUsage(command)}\n\`\`\``,
    rows.length > 0 ? table(["Argument or option", "Meaning"], rows) : "",
    prose(textAfterHelp(command)),
  ];
}

/** Commander gives what `addHelpText` adds only by printing the help. */
function textAfterHelp(command: Command): string {
  let printed = "";
  command.configureOutput({ writeOut: (text) => (printed += text) }).outputHelp();
  return printed.replace(command.helpInformation(), "").trim();
}
