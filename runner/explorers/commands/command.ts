import { posix } from "node:path";
import type { RunStep } from "../../../crds/step.ts";
import { distinct } from "../../../lib/lists.ts";
import { shellWord } from "../../../lib/shell.ts";
import { quote } from "./shell.ts";

export interface Program {
  /** What users type. */
  name: string;
  /** What runs it in the service's folder. */
  launcher: string;
  /** Absent for the main service. */
  service?: string;
  /** What its runtime exits with after an uncaught error. */
  crashCode: number;
}

/** One call of a program. Every word is literal: no shell will expand it. */
export interface Command {
  args: string[];
  stdin?: string;
  /** A file to read standard input from. */
  from?: string;
  /** A file to write standard output to. */
  into?: string;
  /** Written before the call, by path. */
  files?: Record<string, string>;
  /** Runs before the call, to write a file that it reads. */
  after?: Command;
}

export function shellLine({ launcher }: Program, { args, from, into }: Command): string {
  return [launcher, ...args.map(quote), from && `< ${quote(from)}`, into && `> ${quote(into)}`]
    .filter(Boolean)
    .join(" ");
}

/** A line of shell that may end as it likes. Its input is always closed, so that nothing waits for it. */
export const shellStep = ({ service }: Program, run: string, stdin = ""): RunStep => ({
  run,
  ...(service && { service }),
  stdin,
  expect: { exitCode: "any" },
});

export const callStep = (program: Program, command: Command): RunStep =>
  shellStep(program, shellLine(program, command), command.stdin);

/** The steps that make what the command reads. */
export const preparations = (program: Program, { files, after }: Command): RunStep[] => [
  ...fileSteps(program, files),
  ...(after ? [...preparations(program, after), callStep(program, after)] : []),
];

/** The longest file comes on standard input, since a command line has a limit. */
function fileSteps(program: Program, files: Command["files"] = {}): RunStep[] {
  const entries = Object.entries(files).sort(([, a], [, b]) => a.length - b.length);
  const folders = distinct(entries.map(([path]) => posix.dirname(path))).filter((folder) => folder !== ".");
  const parts = [
    ...(folders.length > 0 ? [`mkdir -p ${folders.map(quote).join(" ")}`] : []),
    ...entries.slice(0, -1).map(([path, text]) => `printf %s ${shellWord(text)} > ${quote(path)}`),
  ];
  return entries
    .slice(-1)
    .map(([path, text]) => shellStep(program, [...parts, `cat > ${quote(path)}`].join(" && "), text));
}

export const isOption = (arg: string): boolean => /^--?[A-Za-z]/.test(arg);

export const isAboutItself = (flag: string): boolean => /^(-h|-V|--?help|--?version)$/.test(flag);

/** The options among the arguments, without their values. */
export function flagsIn({ args }: Command): string[] {
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  return own.filter(isOption).map((arg) => arg.replace(/=.*/s, ""));
}

/** All the files that these parts of a command bring along. */
export const filesOf = (...parts: (Pick<Command, "files"> | undefined)[]): Record<string, string> =>
  Object.fromEntries(parts.flatMap((part) => Object.entries(part?.files ?? {})));
