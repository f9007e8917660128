import { kindOfValue, siblingOf, type Value } from "./arguments.ts";
import type { Footing } from "./baselines.ts";
import { type Command, filesOf, flagsIn, isOption } from "./command.ts";
import type { Option } from "./help-options.ts";
import { raiseInert } from "./inert.ts";
import { differ, type Outcome, type Result } from "./outcome.ts";
import { valuesFor } from "./plain-commands.ts";
import { tryCommand } from "./regressions.ts";
import { applied, optionsOf, settingOf } from "./settings.ts";
import { nameOf, type Subject } from "./subject.ts";
import { optionOn } from "./topic.ts";

const maxOptions = 6;
const maxFormats = 3;

/** A place in a call that may take more than one value. */
interface Place {
  name: string;
  pairs: [Value, Value][];
  /** The ways of writing several. With one value they are all the same. */
  forms: ((values: Value[]) => Command)[];
}

/** Help seldom says what may be repeated, so base does: it takes two values if neither alone gives the same output. */
export async function probeSeveralValues(subject: Subject, footing: Footing): Promise<void> {
  const { topic } = footing;
  if (!topic.base) return;
  const options = optionsOf(subject, topic)
    .map(({ option }) => option)
    .filter((option) => option.placeholder && optionOn("base", subject.topics, topic, option.name))
    .filter((option) => option.isList || ["file", "other", "choice"].includes(kindOfValue(option)))
    .slice(0, maxOptions);
  const places = [operandPlace(subject, footing), ...options.map((option) => optionPlace(subject, footing, option))];
  for (const place of places.filter((one) => one !== undefined)) {
    const title = `${nameOf(subject, topic)} ${place.name} no longer uses each of several values`;
    for (const pair of place.pairs) {
      if (!subject.tour.hasTimeLeft() || (await tryPair(subject, place, pair, title))) break;
    }
  }
}

/** Whether base accepted the two together. */
async function tryPair(subject: Subject, { name, forms }: Place, pair: Value[], title: string): Promise<boolean> {
  const singles: Outcome[] = [];
  for (const command of pair.flatMap((value) => forms[0]?.([value]) ?? [])) {
    const single = await tryCommand(subject, command, { isGuess: true });
    if (single.base.code !== 0) return single.base.code === undefined;
    singles.push(single);
  }
  const isUnderstood = (base: Result) => base.code === 0 && singles.every((single) => differ(single.base, base));
  let isAccepted = false;
  for (const form of forms) {
    const outcome = await tryCommand(subject, form(pair), { isGuess: true, isUnderstood });
    isAccepted ||= outcome.base.code === 0;
    const control = singles.find(({ head }) => !differ(head, outcome.head));
    if (control && outcome.head.code === 0 && isUnderstood(outcome.base))
      await raiseInert(subject, `a second ${name}`, title, { control, outcome });
  }
  return isAccepted;
}

function optionPlace(subject: Subject, { topic, baselines, word }: Footing, option: Option): Place | undefined {
  const control = baselines.find(({ command }) => !flagsIn(command).some((flag) => option.flags.includes(flag)));
  if (!control) return undefined;
  const { command } = control;
  const values = valuesFor(subject, topic, option, word);
  const isFile = kindOfValue(option) === "file";
  const listed = (all: Value[]) => applied(topic, command, settingOf(option, ...all));
  const repeated = (all: Value[]) => applied(topic, command, ...all.map((value) => settingOf(option, value)));
  const withCommas = (all: Value[]) =>
    listed([{ text: all.map(({ text }) => text).join(","), files: filesOf(...all) }]);
  const saysCommas = /comma|,/i.test(option.placeholder ?? "") || /\bcommas?\b/i.test(option.description);
  const pairs = values.slice(0, isFile ? maxFormats : 1).flatMap((first) => {
    return pairOf(first, isFile ? siblingOf(first, subject.samples) : values[1]);
  });
  return {
    name: option.name,
    pairs,
    forms: option.isList ? [listed] : [repeated, ...(saysCommas ? [withCommas] : [])],
  };
}

/** The last argument of a call, where it is a file or help calls it a list. */
function operandPlace(subject: Subject, { topic, baselines, word }: Footing): Place | undefined {
  const operand = topic.head?.operands.at(-1);
  const endsInOperand = ({ args }: Command) => args.length > topic.path.length && !args.slice(-2).some(isOption);
  const command = baselines.map((baseline) => baseline.command).find(endsInOperand);
  if (!command) return undefined;
  const first = { text: command.args.at(-1) ?? "", files: command.files };
  const others = operand?.isList ? valuesFor(subject, topic, operand, word) : [];
  const second = siblingOf(first, subject.samples) ?? others.find(({ text }) => text !== first.text);
  const form = (values: Value[]) => ({
    ...command,
    args: [...command.args.slice(0, -1), ...values.map(({ text }) => text)],
    files: filesOf(command, ...values),
  });
  return { name: operand?.name ?? "FILE", pairs: pairOf(first, second), forms: [form] };
}

const pairOf = (first: Value, second: Value | undefined): [Value, Value][] => (second ? [[first, second]] : []);
