import { distinct } from "../../../lib/lists.ts";
import { kindOfValue, plausibleValues, siblingOf, type Value } from "./arguments.ts";
import { type Command, filesOf, isOption } from "./command.ts";
import { type Option, type Parameter, wordsOf } from "./help-options.ts";
import type { Subject } from "./subject.ts";
import type { Topic } from "./topic.ts";

const maxAttempts = 4;

const hintsFor = ({ readme, topics }: Subject, topic: Topic) => [
  [topic.description, topic.head?.text, topics[0]?.head?.text.slice(0, 400)].join(" ").replace(/^\s+-.*/gm, ""),
  readme,
];

/** The values that the docs give an option, then plausible ones. */
export function valuesFor(subject: Subject, topic: Topic, parameter: Parameter | Option, word: string): Value[] {
  const flags = "flags" in parameter ? parameter.flags : [];
  const documented = subject.pages.head.flat().flatMap(({ args, files }) =>
    args.flatMap((arg, index) => {
      const [flag = "", ...attached] = arg.split("=");
      const text = attached.length > 0 ? attached.join("=") : args[index + 1];
      if (!flags.includes(flag) || text === undefined || isOption(text)) return [];
      return [{ text, files: Object.fromEntries(Object.entries(files ?? {}).filter(([path]) => path === text)) }];
    }),
  );
  const plausible = plausibleValues(parameter, word, subject.samples, hintsFor(subject, topic));
  const isOurs = ["output", "address"].includes(kindOfValue(parameter));
  return distinct([...(isOurs ? [] : documented.slice(0, 2)), ...plausible], ({ text }) => text);
}

/** Calls with no more than the help asks for, the likeliest to work first. Free text holds `word`. */
export function plainCommands(subject: Subject, topic: Topic, word: string): Command[] {
  const { operands = [], options = [] } = topic.head ?? {};
  const required = options.filter(({ isRequired }) => isRequired);
  const isNeeded = (operand: Parameter, index: number) => operand.isRequired || index === 0;
  const callWith = (parameters: (Parameter | Option)[], attempt: number): Command => {
    const call: Command = { args: [...topic.path] };
    for (const parameter of parameters) {
      const isSwitch = "flags" in parameter && !parameter.placeholder;
      const values = isSwitch ? [] : valuesFor(subject, topic, parameter, word);
      const first = values[attempt] ?? values[0];
      // A program that compares or joins two files has little to do with one file twice.
      const value = (first && call.args.includes(first.text) && siblingOf(first, subject.samples)) || first;
      const texts = value ? [value.text] : [];
      call.args.push(...("flags" in parameter ? wordsOf(parameter, texts) : texts));
      if (value?.files) call.files = filesOf(call, value);
    }
    return call;
  };
  const attempts = Array.from({ length: maxAttempts }, (_, attempt) => attempt);
  const least = [...required, ...operands.filter(({ isRequired }) => isRequired)];
  const takesInput = operands.some((operand) => ["file", "folder"].includes(kindOfValue(operand)));
  return distinct([
    ...(takesInput ? [] : [callWith(least, 0)]),
    ...attempts.map((attempt) => callWith([...required, ...operands.filter(isNeeded)], attempt)),
  ]);
}

const likeliestInputs = (subject: Subject, topic: Topic) =>
  subject.samples.likeliest(hintsFor(subject, topic)).slice(0, 3);

/** Calls that get a sample on standard input. */
export function pipedCommands(subject: Subject, topic: Topic, word: string): Command[] {
  const { operands = [], text = "" } = topic.head ?? {};
  const [plain = { args: topic.path }] = plainCommands(subject, topic, word);
  const file = operands.find((operand) => kindOfValue(operand) === "file");
  const args = file ? [...plain.args.slice(0, -1), ...(file.isRequired ? ["-"] : [])] : plain.args;
  const readsInput = /stdin|standard input|\bpipe/i.test(`${text} ${subject.readme}`) || text === "";
  if (!readsInput && file?.isRequired !== false) return [];
  return likeliestInputs(subject, topic).map((input) => ({ ...plain, args, stdin: input.text }));
}

/** Calls that name a sample although help asks for none: after an option for a file, or as the last argument. */
export function unaskedCommands(subject: Subject, topic: Topic, word: string): Command[] {
  const { operands = [], options = [] } = topic.head ?? {};
  const [plain] = plainCommands(subject, topic, word);
  if (!plain || operands.length > 0) return [];
  const option = options.find((one) => one.placeholder && !one.isRequired && /^-+(in|input|file|f|i)\b/.test(one.name));
  if (!option && topic.path.length > 0) return [];
  return likeliestInputs(subject, topic).map(({ path, text }) => ({
    args: [...plain.args, ...(option ? wordsOf(option, [path]) : [path])],
    files: { ...plain.files, [path]: text },
  }));
}
