import { distinct, inTurns } from "../../../lib/lists.ts";
import { kindOfValue, oddValues } from "./arguments.ts";
import { type Command, isOption } from "./command.ts";
import type { Option } from "./help-options.ts";
import { inputOf } from "./input.ts";
import type { Survey } from "./options.ts";
import { tryCommand } from "./regressions.ts";
import { variantsOf } from "./sample-texts.ts";
import { applied, optionsOf, type Setting, settingOf, settingsOf } from "./settings.ts";
import type { Subject } from "./subject.ts";
import type { Topic } from "./topic.ts";

/** Each variation that runs changed lines for the first time earns more. */
const budget = { first: 120, earned: 10 };

export interface Variation {
  command: Command;
  /** A program may well refuse it. */
  isOdd: boolean;
}

/** Varies the calls that worked. Input, and options near the change, get as many turns as all else together. */
export async function probeVariations(subject: Subject, surveys: Survey[]): Promise<void> {
  const likely: Variation[][] = [];
  const others: Variation[][] = [];
  for (const survey of surveys) {
    const [first, second] = survey.baselines;
    if (!first) continue;
    likely.push(inputVariations(subject, first.command));
    others.push(second ? inputVariations(subject, second.command) : [], operandVariations(first.command, survey.topic));
    for (const { option, isNearChange } of distinct(survey.features, ({ option }) => option.name)) {
      (isNearChange ? likely : others).push(optionVariations(subject, survey, first.command, option));
    }
    for (const { outcomes } of survey.features.filter(({ isNearChange }) => isNearChange)) {
      const working = outcomes.find(({ head }) => head.code === 0);
      if (working) likely.push(inputVariations(subject, working.command));
    }
  }

  let left = budget.first;
  for (const { command, isOdd } of inTurns([inTurns(likely), inTurns(others)])) {
    if (left === 0 || !subject.tour.hasTimeLeft()) break;
    const { reachedMore } = await tryCommand(subject, command, { isOdd, isGuess: true });
    left += reachedMore ? budget.earned : -1;
  }
}

/** The command with its input as other machines write it, and with input that is empty or cut short. */
export function inputVariations({ samples }: Subject, command: Command): Variation[] {
  const input = inputOf(command, samples);
  return input ? variantsOf(input.text).map(({ text, isOdd }) => ({ command: input.replacedBy(text), isOdd })) : [];
}

/** The command with an operand left out, doubled or replaced by an odd one. */
function operandVariations(command: Command, { path }: Topic): Variation[] {
  const { args } = command;
  const places = [...args.keys()].filter((index) => {
    const [before = "", arg = ""] = [args[index - 1], args[index]];
    return !path.includes(arg) && !arg.startsWith("-") && !isOption(before);
  });
  return places.slice(0, 2).flatMap((place) => {
    const arg = args[place] ?? "";
    const kind = /^[\d.]+$/.test(arg) ? "number" : /^[\w./-]+\.\w+$/.test(arg) ? "file" : "other";
    const variants = [
      ...oddValues[kind].map((value) => args.with(place, value)),
      args.toSpliced(place, 1),
      args.toSpliced(place, 0, arg),
    ];
    return variants.map((variant) => ({ command: { ...command, args: variant }, isOdd: true }));
  });
}

/** In turns: its odd values, the option together with each of the others, and its other values. */
function optionVariations(subject: Subject, { topic, word }: Survey, command: Command, option: Option): Variation[] {
  const [own, ...more] = settingsOf(subject, topic, option, word);
  if (!own) return [];
  const vary = (isOdd: boolean, ...settings: Setting[]) => ({ command: applied(topic, command, ...settings), isOdd });
  const partners = optionsOf(subject, topic)
    .filter((other) => other.option.name !== option.name)
    .flatMap((other) =>
      settingsOf(subject, topic, other.option, word).slice(0, other.option.choices.length > 0 ? 3 : 1),
    );
  return inTurns([
    (option.placeholder ? oddValues[kindOfValue(option)] : []).map((text) => vary(true, settingOf(option, { text }))),
    partners.slice(0, 10).map((partner) => vary(false, own, partner)),
    more.slice(0, 2).map((setting) => vary(false, setting)),
  ]);
}
