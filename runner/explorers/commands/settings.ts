import type { Value } from "./arguments.ts";
import { type Command, filesOf, isAboutItself } from "./command.ts";
import { type Option, wordsOf } from "./help-options.ts";
import { valuesFor } from "./plain-commands.ts";
import { isDrastic, mayReveal } from "./restraint.ts";
import type { Subject } from "./subject.ts";
import type { Topic } from "./topic.ts";

/** An option with its values. */
export type Setting = Pick<Command, "args" | "files"> & Pick<Option, "isList">;

/** Head's options, the nearest to the change first. */
export function optionsOf({ ground: { change, random }, hidden }: Subject, { base, head }: Topic) {
  const isNew = ({ name }: Option) => !base?.options.some(({ flags }) => flags.includes(name));
  const isFromChange = (option: Option) => isNew(option) || hidden.some(({ name }) => name === option.name);
  return random
    .shuffled(head?.options ?? [])
    .filter((option) => !isAboutItself(option.name) && !isDrastic(option.name))
    .filter((option) => !isNew(option) || !mayReveal(option.name, option.description))
    .map((option) => ({ option, nearness: change.nearness(option.name) + Number(isFromChange(option)) }))
    .sort((a, b) => b.nearness - a.nearness);
}

export function settingOf(option: Option, ...values: Value[]): Setting {
  const texts = values.map(({ text }) => text);
  return { args: wordsOf(option, texts), files: filesOf(...values), isList: option.isList };
}

export function settingsOf(subject: Subject, topic: Topic, option: Option, word: string): Setting[] {
  if (!option.placeholder) return [settingOf(option)];
  return valuesFor(subject, topic, option, word).map((value) => settingOf(option, value));
}

/**
 * Settings go straight after the subcommand, since some parsers read no option after the first operand. A list would
 * swallow the operands there, so it goes last.
 */
export function applied({ path }: Topic, command: Command, ...settings: Setting[]): Command {
  const { args } = command;
  const start = path.length === 0 ? 0 : args.indexOf(path.at(-1) ?? "") + 1;
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const lists = settings.flatMap((setting) => (setting.isList ? setting.args : []));
  const others = settings.flatMap((setting) => (setting.isList ? [] : setting.args));
  return {
    ...command,
    args: args.toSpliced(end, 0, ...lists).toSpliced(start, 0, ...others),
    files: filesOf(command, ...settings),
  };
}
