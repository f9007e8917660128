import { type Command, flagsIn } from "./command.ts";
import { distinct } from "./lists.ts";
import { isOnlyOn, optionOn, type Topic, topicOf } from "./manual.ts";
import { fedCommands, plainCommands } from "./plain-commands.ts";
import type { Outcome } from "./prober.ts";
import { tryCommand } from "./regressions.ts";
import type { Subject } from "./subject.ts";

const maxAttempts = 9;
const maxBaselines = 3;

/** Calls of a topic that work, with as few options as they can have. Other probes are variations of them. */
export async function findBaselines(subject: Subject, topic: Topic, documented: Outcome[], word: string) {
  const { topics, tour } = subject;
  const judgeSide = topic.base ? "base" : "head";
  const own = documented.filter(({ command }) => topicOf(topics, command) === topic);
  if (own.length > 0 && own.every((outcome) => outcome[judgeSide].code === undefined)) return [];
  const examples = own
    .filter((outcome) => outcome[judgeSide].code === 0 && !flagsIn(outcome.command).some(isAboutItself))
    .map(({ command: { into, ...command } }) => command);
  const candidates = [
    distinct(examples.map((command) => withoutOptions(subject, topic, command))).slice(0, 2),
    plainCommands(subject, topic, word),
    fedCommands(subject, topic, word),
    examples.filter((command) => !isOnlyOn("base", topics, command)).slice(0, 1),
  ];

  const working: Outcome[] = [];
  const tried = new Set<string>();
  for (const [index, commands] of candidates.entries()) {
    const isLastResort = index === candidates.length - 1;
    for (const command of isLastResort && working.length > 0 ? [] : commands) {
      const key = JSON.stringify(command);
      if (tried.has(key) || (tried.size >= maxAttempts && !isLastResort) || !tour.hasTimeLeft()) continue;
      tried.add(key);
      const outcome = await tryCommand(subject, command, {
        isGuess: true,
        watchesFiles: true,
        mayNotEnd: tried.size === 1,
      });
      const { code, stdout } = outcome[judgeSide];
      if (code === undefined) return working;
      if (code !== 0) continue;
      const isRepeat = working.some(
        (other) => other[judgeSide].stdout === stdout && !other.command.stdin === !command.stdin,
      );
      if (!isRepeat) working.push(outcome);
      if (index > 0) break;
    }
  }
  const says = (outcome: Outcome) => Number(outcome[judgeSide].stdout.trim() !== "");
  return working.sort((a, b) => says(b) - says(a)).slice(0, maxBaselines);
}

export const isAboutItself = (flag: string): boolean => /^(-h|-V|--?help|--?version)$/.test(flag);

function withoutOptions({ topics }: Subject, topic: Topic, command: Command): Command {
  const flags = flagsIn(command);
  const optionAt = (index: number) => {
    const flag = command.args[index]?.replace(/=.*/s, "") ?? "";
    const option = optionOn("base", topics, topic, flag) ?? optionOn("head", topics, topic, flag);
    return flags.includes(flag) && !option?.isRequired ? option : undefined;
  };
  const isValue = (index: number) => optionAt(index - 1)?.placeholder && !command.args[index - 1]?.includes("=");
  return { ...command, args: command.args.filter((_, index) => !optionAt(index) && !isValue(index)) };
}
