import type { SideRole } from "../../../crds/report.ts";
import { type Command, flagsIn } from "./command.ts";
import type { Usage } from "./help.ts";
import type { Option } from "./help-options.ts";

/** The program itself, with an empty path, or one of its subcommands. A side that lacks it has no usage. */
export interface Topic extends Partial<Record<SideRole, Usage>> {
  path: string[];
  description: string;
}

/** The deepest topic whose path the command's words hold. */
export function topicOf(topics: Topic[], { args }: Command): Topic {
  const named = topics.filter(({ path }) => path.every((name) => args.includes(name)));
  const placeOf = ({ path }: Topic) => args.indexOf(path[0] ?? "");
  const [best] = named.sort((a, b) => b.path.length - a.path.length || placeOf(a) - placeOf(b));
  return best ?? { path: [], description: "" };
}

/** An option of the topic, or of the program as a whole. */
export function optionOn(side: SideRole, topics: Topic[], topic: Topic, flag: string): Option | undefined {
  return [topic, topics[0]].flatMap((one) => one?.[side]?.options ?? []).find(({ flags }) => flags.includes(flag));
}

/** Whether the command uses a subcommand, an option or a choice that only the help of this side lists. */
export function isOnlyOn(side: SideRole, topics: Topic[], command: Command): boolean {
  const other = side === "base" ? "head" : "base";
  const topic = topicOf(topics, command);
  const words = command.args.flatMap((arg) => arg.split("="));
  const isOwnFlag = (flag: string) => {
    const [own, others] = [optionOn(side, topics, topic, flag), optionOn(other, topics, topic, flag)];
    const isOwnChoice = (choice: string) => words.includes(choice) && !others?.choices.includes(choice);
    return own !== undefined && (!others || (others.choices.length > 0 && own.choices.some(isOwnChoice)));
  };
  return !topic[other] || flagsIn(command).some(isOwnFlag);
}

export function withoutOptions(topics: Topic[], command: Command, isDropped: (option: Option) => boolean): Command {
  const topic = topicOf(topics, command);
  const flags = flagsIn(command);
  const droppedAt = (index: number) => {
    const flag = command.args[index]?.replace(/=.*/s, "") ?? "";
    const option = optionOn("base", topics, topic, flag) ?? optionOn("head", topics, topic, flag);
    return option && flags.includes(flag) && isDropped(option) ? option : undefined;
  };
  const isValue = (index: number) => droppedAt(index - 1)?.placeholder && !command.args[index - 1]?.includes("=");
  return { ...command, args: command.args.filter((_, index) => !droppedAt(index) && !isValue(index)) };
}
