import type { RunStep } from "../../../crds/step.ts";
import { type Command, isOption } from "./command.ts";
import { raise } from "./doubts.ts";
import { intentFor } from "./intent.ts";
import type { Outcome, Result } from "./outcome.ts";
import { plainCommands } from "./plain-commands.ts";
import { newSwitch, tryCommand } from "./regressions.ts";
import { nameOf, type Subject } from "./subject.ts";
import { isOnlyOn, type Topic, topicOf } from "./topic.ts";

const verbs = {
  prepares: /^(init|setup)$/,
  saves: /^(add|create|new|set|put|save|insert|import|record|store|append|push|track)$/,
  shows: /^(list|ls|show|get|view|export|dump|search|find|report|all)$/,
  alters:
    /^(done|complete|finish|check|toggle|edit|update|rename|move|mv|tag|remove|rm|del|delete|archive|undo|clear|pop)$/,
};
const records = 3;

const topicsThat = ({ topics }: Subject, role: keyof typeof verbs) =>
  topics.filter(({ path, head }) => head && verbs[role].test(path.at(-1) ?? ""));

export const altersData = ({ path }: Topic): boolean => verbs.alters.test(path.at(-1) ?? "");

export interface SavedData {
  /** They save it, from fresh data. */
  steps: RunStep[];
  /** The word by which the first record is known. */
  word: string;
}

/** Saves a few records, and looks for them again, also after each command that alters one. */
export async function probeSavedData(subject: Subject): Promise<SavedData> {
  const { prober, ground, tour } = subject;
  const words = Array.from({ length: records }, () => ground.random.word());
  const [word = ""] = words;
  const saves: Outcome[] = [];
  const keep = (command: Command) => tryCommand(subject, command, { isKept: true, isGuess: true, watchesFiles: true });
  const firstOf = (topic: Topic, about: string) => plainCommands(subject, topic, about).slice(0, 1);

  prober.startFrom();
  const savers = topicsThat(subject, "saves").slice(0, 2);
  if (savers.length === 0) return { steps: [], word };
  for (const command of topicsThat(subject, "prepares").flatMap((topic) => firstOf(topic, word))) await keep(command);
  for (const topic of savers) {
    for (const about of words) {
      for (const command of [...markedExamples(subject, topic, about), ...plainCommands(subject, topic, about)].slice(
        0,
        3,
      )) {
        const outcome = await keep(command);
        if (outcome.base.code !== 0 && outcome.head.code !== 0) continue;
        saves.push(outcome);
        break;
      }
    }
  }

  const steps = prober.kept;
  const readers = topicsThat(subject, "shows").flatMap((topic) => firstOf(topic, word));
  const alterations = topicsThat(subject, "alters").flatMap((topic) => firstOf(topic, word));
  for (const alteration of saves.length > 0 ? [undefined, ...alterations.slice(0, 4)] : []) {
    if (!tour.hasTimeLeft()) break;
    if (alteration) prober.startFrom(steps);
    const session = [...saves, ...(alteration ? [await keep(alteration)] : [])];
    for (const reader of readers.slice(0, 3)) session.push(await tryCommand(subject, reader, { isGuess: true }));
    raiseLostData(subject, session);
  }
  return { steps, word };
}

/** Documented commands with `word` in their first free text. */
function markedExamples({ pages, topics }: Subject, topic: Topic, word: string): Command[] {
  return pages.base
    .flat()
    .filter((command) => topicOf(topics, command) === topic && !isOnlyOn("base", topics, command))
    .flatMap((command) => {
      const { args } = command;
      const isText = (arg: string, index: number) =>
        /^\p{L}[\p{L} ]*$/u.test(arg) && !topic.path.includes(arg) && !isOption(args[index - 1] ?? "");
      const place = args.findIndex(isText);
      return place < 0 ? [] : [{ ...command, args: args.with(place, word) }];
    })
    .slice(0, 1);
}

const shows = ({ stdout }: Result, word: string) => stdout.toLowerCase().includes(word.toLowerCase());

/** Looks for a word that one command was given, and that a later one shows on base alone. */
export function raiseLostData(subject: Subject, session: Outcome[]): void {
  const { topics } = subject;
  const given = new Map<string, Outcome>();
  for (const [index, outcome] of session.entries()) {
    const { command, base, head, before, call } = outcome;
    // From here on the sides have different data, and the refusal is a matter of its own.
    if ((base.code === 0) !== (head.code === 0)) return;
    const topic = topicOf(topics, command);
    const shown = [...given.keys()].filter((word) => base.code === 0 && shows(base, word));
    const lost = shown.find((word) => !shows(head, word));
    const saver = given.get(lost ?? "");
    if (lost && saver && verbs.shows.test(topic.path.at(-1) ?? "")) {
      const isSibling = (word: string) => given.get(word) !== saver && shows(head, word);
      const isElsewhere = !shown.some(isSibling) && session.slice(index).some((later) => shows(later.head, lost));
      const earlier = session.slice(0, index + 1).map((other) => intentFor(subject, other.command));
      const saverName = nameOf(subject, topicOf(topics, saver.command));
      raise(subject, {
        kind: "lost",
        cause: saverName,
        title: `${nameOf(subject, topic)} no longer shows what ${saverName} saved`,
        steps: [...before, { ...call, expect: { stdout: lost } }],
        intent: isElsewhere ? "another command still shows it" : (newSwitch(subject, command) ?? earlier.find(Boolean)),
      });
    }
    if (base.code !== 0 || !verbs.saves.test(topic.path.at(-1) ?? "")) continue;
    // An option's value may be left out of a new format, and so may the end of a long text.
    const texts = command.args.filter((arg, at) => ![arg, command.args[at - 1] ?? ""].some(isOption));
    const word = texts
      .filter((arg) => !topic.path.includes(arg))
      .join(" ")
      .match(/\p{L}{4,8}/u)?.[0];
    if (word && !given.has(word)) given.set(word, outcome);
  }
}
