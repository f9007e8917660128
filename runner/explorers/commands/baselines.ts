import { flagsIn } from "./command.ts";
import { distinct } from "./lists.ts";
import type { Outcome } from "./outcome.ts";
import { fedCommands, plainCommands } from "./plain-commands.ts";
import { tryCommand } from "./regressions.ts";
import type { Subject } from "./subject.ts";
import { isOnlyOn, type Topic, topicOf, withoutOptions } from "./topic.ts";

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
    distinct(examples.map((command) => withoutOptions(topics, command, ({ isRequired }) => !isRequired))).slice(0, 2),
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
