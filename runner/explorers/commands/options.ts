import type { SideRole } from "../../../crds/report.ts";
import { kindOfValue, oddValues } from "./arguments.ts";
import { isAboutItself } from "./baselines.ts";
import { type Command, flagsIn, shellLine, shellStep, withOptions } from "./command.ts";
import type { Option } from "./help-options.ts";
import { intentFor } from "./intent.ts";
import { withdrawnPhraseIn } from "./messages.ts";
import type { Outcome } from "./outcome.ts";
import { valuesFor } from "./plain-commands.ts";
import { raise, tryCommand } from "./regressions.ts";
import { isDrastic } from "./restraint.ts";
import { quote } from "./shell.ts";
import { nameOf, type Subject } from "./subject.ts";
import { isOnlyOn, type Topic } from "./topic.ts";

/** A topic, with calls of it that work. */
export interface Footing {
  topic: Topic;
  baselines: Outcome[];
  /** The word by which saved data is known. */
  word: string;
}

/** An option with a value. */
export type Setting = Pick<Command, "args" | "files">;

const revealing =
  /\b(env|environment|variables?|secrets?|tokens?|credentials?|passwords?|unmask\w*|reveal|redact\w*)\b/i;

/** Something new whose stated job is to show variables would print a decoy because it was asked to. */
export const mayReveal = (name: string, description: string): boolean => revealing.test(`${name} ${description}`);

/** Head's options, the nearest to the change first. */
export function optionsOf({ ground: { change, random } }: Subject, { base, head }: Topic) {
  const isNew = ({ name }: Option) => !base?.options.some(({ flags }) => flags.includes(name));
  return random
    .shuffled(head?.options ?? [])
    .filter((option) => !isAboutItself(option.name) && !isDrastic(option.name))
    .filter((option) => !isNew(option) || !mayReveal(option.name, option.description))
    .map((option) => ({ option, nearness: change.nearness(option.name) + Number(isNew(option)) }))
    .sort((a, b) => b.nearness - a.nearness);
}

export function settingsOf(subject: Subject, topic: Topic, option: Option, word: string): Setting[] {
  if (!option.placeholder) return [{ args: [option.name] }];
  return valuesFor(subject, topic, option, word).map(({ text, files }) => ({ args: [option.name, text], files }));
}

export function applied({ path }: Topic, command: Command, ...settings: Setting[]): Command {
  const files = Object.assign({}, command.files, ...settings.map((setting) => setting.files));
  const args = settings.flatMap((setting) => setting.args);
  return { ...withOptions(command, path, args), files };
}

const outputOf = (outcome: Outcome, side: SideRole) => `${outcome[side].stdout}${outcome[side].stderr}`.trimEnd();
const differ = (a: Outcome, b: Outcome, side: SideRole) => outputOf(a, side) !== outputOf(b, side);

/** Tries an option's values, and raises it if it made a difference on base and makes none on head. */
export async function probeOption(subject: Subject, { topic, baselines, word }: Footing, option: Option) {
  const kind = kindOfValue(option);
  const settings = settingsOf(subject, topic, option, word).slice(0, kind === "choice" ? 6 : 3);
  const trial = { isGuess: Boolean(option.placeholder) && kind !== "choice", watchesFiles: kind === "output" };
  const controls = baselines.filter(({ command }) => !flagsIn(command).some((flag) => option.flags.includes(flag)));
  let reachedMore = false;
  // Each choice is a feature of its own. Other values are all tries at the same one.
  for (const group of kind === "choice" ? settings.map((setting) => [setting]) : [settings]) {
    let inert: { control: Outcome; outcome: Outcome } | undefined;
    for (const [control, setting] of controls
      .flatMap((one) => group.map((other) => [one, other] as const))
      .slice(0, 4)) {
      if (!subject.tour.hasTimeLeft()) return reachedMore;
      const outcome = await tryCommand(subject, applied(topic, control.command, setting), trial);
      reachedMore ||= outcome.reachedMore;
      if (outcome.base.code === undefined || outcome.head.code === undefined) return reachedMore;
      if (outcome.head.code !== 0) continue;
      if (differ(control, outcome, "head")) {
        inert = undefined;
        break;
      }
      if (outcome.base.code === 0 && differ(control, outcome, "base")) inert ??= { control, outcome };
    }
    if (inert)
      await raiseInert(subject, topic, kind === "choice" ? (group[0]?.args.join(" ") ?? "") : option.name, inert);
  }
  return reachedMore;
}

async function raiseInert(subject: Subject, topic: Topic, name: string, found: Record<"control" | "outcome", Outcome>) {
  const { control, outcome } = found;
  const { program, prober, topics, ground } = subject;
  if (isOnlyOn("head", topics, outcome.command)) return;
  // Output that changes by itself, with the time or with the data, says nothing about the option.
  const again = await prober.run(control.command);
  if (differ(control, again, "base")) return;

  const printed = (command: Command) => {
    const input = command.stdin ? `printf %s ${quote(command.stdin)} | ` : "";
    return `"$(${input}${shellLine(program, command)} 2>&1)"`;
  };
  const [different, same] = [`${name} changes the output`, "the output is the same with and without it"];
  const check = `[ ${printed(outcome.command)} != ${printed(control.command)} ] && echo ${quote(different)} || echo ${quote(same)}`;
  const phrase = withdrawnPhraseIn(outputOf(outcome, "base"), outputOf(control, "base"), ground.change);
  const hasNewDefault = outputOf(control, "base") !== outputOf(control, "head");
  raise(subject, {
    kind: "inert",
    cause: name,
    title: `${nameOf(subject, topic)} ${name} no longer has any effect`,
    steps: [...outcome.before, { ...shellStep(program, check), expect: { stdout: different } }],
    intent: hasNewDefault
      ? "the output without the option changed too"
      : ((phrase && `the change removes "${phrase}"`) ?? intentFor(subject, outcome.command)),
  });
}

/** An option's other values and odd ones, then the option together with each of the others. */
export function optionVariations(subject: Subject, { topic, baselines, word }: Footing, option: Option) {
  const command = baselines[0]?.command;
  const [own, ...more] = settingsOf(subject, topic, option, word);
  if (!command || !own) return [];
  const odd = (option.placeholder ? oddValues[kindOfValue(option)] : []).map((value) => ({
    args: value.startsWith("-") ? [`${option.name}=${value}`] : [option.name, value],
  }));
  const partners = optionsOf(subject, topic)
    .filter((other) => other.option !== option)
    .flatMap((other) =>
      settingsOf(subject, topic, other.option, word).slice(0, other.option.choices.length > 0 ? 3 : 1),
    );
  return [
    ...more.slice(0, 2).map((setting) => ({ command: applied(topic, command, setting), isOdd: false })),
    ...odd.map((setting) => ({ command: applied(topic, command, setting), isOdd: true })),
    ...partners.slice(0, 10).map((partner) => ({ command: applied(topic, command, own, partner), isOdd: false })),
  ];
}
