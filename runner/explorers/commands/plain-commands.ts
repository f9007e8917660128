import { kindOfValue, plausibleValues, type Value } from "./arguments.ts";
import type { Command } from "./command.ts";
import type { Option, Parameter } from "./help-options.ts";
import { distinct } from "./lists.ts";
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
      if (!flags.includes(flag) || text === undefined) return [];
      return [{ text, ...(files?.[text] && { files: { [text]: files[text] } }) }];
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
    const parts = parameters.map((parameter) => {
      const isOption = "flags" in parameter;
      const values = isOption && !parameter.placeholder ? [] : valuesFor(subject, topic, parameter, word);
      const value = values[attempt] ?? values[0];
      return { words: [...(isOption ? [parameter.name] : []), ...(value ? [value.text] : [])], files: value?.files };
    });
    const files = Object.assign({}, ...parts.map((part) => part.files));
    return {
      args: [...topic.path, ...parts.flatMap(({ words }) => words)],
      ...(Object.keys(files).length > 0 && { files }),
    };
  };
  const attempts = Array.from({ length: maxAttempts }, (_, attempt) => attempt);
  const least = [...required, ...operands.filter(({ isRequired }) => isRequired)];
  const takesInput = operands.some((operand) => ["file", "folder"].includes(kindOfValue(operand)));
  return distinct([
    ...(takesInput ? [] : [callWith(least, 0)]),
    ...attempts.map((attempt) => callWith([...required, ...operands.filter(isNeeded)], attempt)),
  ]);
}

/** Calls that pass a sample where help names no place for it: on standard input, or as the last argument. */
export function fedCommands(subject: Subject, topic: Topic, word: string): Command[] {
  const { operands = [], text = "" } = topic.head ?? {};
  const inputs = subject.samples.likeliest(hintsFor(subject, topic)).slice(0, 3);
  const [plain = { args: topic.path }] = plainCommands(subject, topic, word);
  const file = operands.find((operand) => kindOfValue(operand) === "file");
  const args = file ? [...plain.args.slice(0, -1), ...(file.isRequired ? ["-"] : [])] : plain.args;
  const readsInput = /stdin|standard input|\bpipe/i.test(`${text} ${subject.readme}`) || text === "";
  const named = inputs.map(({ path, text: content }) => ({ args: [...args, path], files: { [path]: content } }));
  return [
    ...(readsInput || file?.isRequired === false ? inputs.map((input) => ({ args, stdin: input.text })) : []),
    ...(operands.length === 0 && topic.path.length === 0 ? named : []),
  ];
}
