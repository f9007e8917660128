import { distinct } from "../../../lib/lists.ts";
import { type Command, flagsIn, isAboutItself } from "./command.ts";
import type { Outcome, Result } from "./outcome.ts";
import { pipedCommands, plainCommands, unaskedCommands } from "./plain-commands.ts";
import { tryCommand } from "./regressions.ts";
import type { Subject } from "./subject.ts";
import { isOnlyOn, type Topic, topicOf, withoutOptions } from "./topic.ts";

const maxBaselines = 3;

/** A topic, with calls of it that work. */
export interface Footing {
  topic: Topic;
  baselines: Outcome[];
  /** The word by which saved data is known. */
  word: string;
}

/** Calls of a topic that work, with as few options as they can have. Other probes are variations of them. */
export async function findBaselines(subject: Subject, topic: Topic, documented: Outcome[], word: string) {
  const { topics, tour } = subject;
  const judgeSide = topic.base ? "base" : "head";
  const own = documented.filter(({ command }) => topicOf(topics, command) === topic);
  if (own.length > 0 && own.every((outcome) => outcome[judgeSide].code === undefined)) return [];
  const examples = own
    .filter((outcome) => outcome[judgeSide].code === 0 && !flagsIn(outcome.command).some(isAboutItself))
    .map(({ command: { into, ...command } }) => command);

  const working: Outcome[] = [];
  const tried = new Set<string>();
  const isRepeat = ({ stdin }: Command, { stdout }: Result) =>
    working.some((other) => other[judgeSide].stdout === stdout && !other.command.stdin === !stdin);
  let isEndless = false;
  const keepFirstThatWorks = async (commands: Command[], mayBeIgnored = false) => {
    for (const command of commands) {
      const key = JSON.stringify(command);
      if (isEndless || tried.has(key) || !tour.hasTimeLeft()) continue;
      tried.add(key);
      const outcome = await tryCommand(subject, command, {
        isGuess: true,
        watchesFiles: true,
        mayNotEnd: tried.size === 1,
        isUnderstood: mayBeIgnored ? (base) => base.code === 0 && !isRepeat(command, base) : undefined,
      });
      isEndless = outcome[judgeSide].code === undefined;
      if (outcome[judgeSide].code !== 0) continue;
      if (!isRepeat(command, outcome[judgeSide])) working.push(outcome);
      return;
    }
  };

  const bare = distinct(examples.map((command) => withoutOptions(topics, command, ({ isRequired }) => !isRequired)));
  for (const command of bare.slice(0, 2)) await keepFirstThatWorks([command]);
  await keepFirstThatWorks(plainCommands(subject, topic, word));
  await keepFirstThatWorks(pipedCommands(subject, topic, word));
  await keepFirstThatWorks(unaskedCommands(subject, topic, word), true);
  if (working.length === 0)
    await keepFirstThatWorks(examples.filter((one) => !isOnlyOn("base", topics, one)).slice(0, 1));

  const says = (outcome: Outcome) => Number(outcome[judgeSide].stdout.trim() !== "");
  return working.sort((a, b) => says(b) - says(a)).slice(0, maxBaselines);
}
