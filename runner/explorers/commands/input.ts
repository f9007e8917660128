import { posix } from "node:path";
import type { Command } from "./command.ts";
import type { Samples } from "./samples.ts";

/** What a command reads, and the same command reading something else. */
export interface Input {
  text: string;
  replacedBy(text: string): Command;
  /** A file that an earlier command wrote. */
  takenFrom(path: string): Command;
}

export function inputOf(command: Command, samples: Samples): Input | undefined {
  const { stdin, ...unfed } = command;
  const { args, from, files = {} } = command;
  if (stdin) {
    return {
      text: stdin,
      replacedBy: (text) => ({ ...unfed, stdin: text }),
      takenFrom: (from) => ({ ...unfed, from }),
    };
  }
  const path = [from ?? "", ...args.toReversed(), ...Object.keys(files)].find((name) => samples.textOf(name, files));
  if (!path) return undefined;
  const takenFrom = (other: string) => ({
    ...command,
    args: args.map((arg) => (arg === path ? other : arg)),
    ...(from === path && { from: other }),
  });
  // A file of the repository is left as it is, for the probes that come later.
  const copy = Object.hasOwn(files, path) ? path : `copy-of-${posix.basename(path)}`;
  return {
    text: samples.textOf(path, files) ?? "",
    replacedBy: (text) => ({ ...takenFrom(copy), files: { ...files, [copy]: text } }),
    takenFrom,
  };
}
