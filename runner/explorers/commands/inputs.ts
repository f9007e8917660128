import { posix } from "node:path";
import { oddValues } from "./arguments.ts";
import { type Command, isOption } from "./command.ts";
import { variantsOf } from "./sample-texts.ts";
import type { Samples } from "./samples.ts";
import type { Topic } from "./topic.ts";

export interface Variation {
  command: Command;
  /** A program may well refuse it. */
  isOdd: boolean;
}

/** The command with its input as other machines write it, and with input that is empty or cut short. */
export function inputVariations(command: Command, samples: Samples): Variation[] {
  const { args, stdin, from, files = {} } = command;
  if (stdin) return variantsOf(stdin).map(({ text, isOdd }) => ({ command: { ...command, stdin: text }, isOdd }));
  const contentOf = (name: string) => (Object.hasOwn(files, name) ? files[name] : samples.textOf(name));
  const path = [from ?? "", ...args.toReversed(), ...Object.keys(files)].find(contentOf);
  if (!path) return [];
  // A file of the repository is left as it is, for the probes that come later.
  const copy = path in files ? path : `copy-of-${posix.basename(path)}`;
  const renamed = {
    ...command,
    args: args.map((arg) => (arg === path ? copy : arg)),
    ...(from === path && { from: copy }),
  };
  return variantsOf(contentOf(path) ?? "").map(({ text, isOdd }) => ({
    command: { ...renamed, files: { ...files, [copy]: text } },
    isOdd,
  }));
}

/** The command with an operand left out, doubled or replaced by an odd one. */
export function operandVariations(command: Command, { path }: Topic): Variation[] {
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
