import type { Folder } from "./folder.ts";

/** Something that was detected, and the file that says so. */
export interface Guess {
  value: string;
  from: string;
}

/** A way to start a server. */
export interface Start extends Guess {
  /** The package script or Procfile line in which the project spells it out. */
  script?: string;
  /** The part of the build that makes the sample files which it names. */
  samples?: string;
  /** It is base's way, where head alone would be started otherwise. */
  isBorrowed?: boolean;
}

export interface Toolchain {
  runtime: "node" | "python" | "go";
  /** The versions that the project asks for, as a semver range. */
  wanted?: Guess;
}

/** How to run what is in one folder. */
export interface Detection {
  /** Such as "Django". */
  stack: string;
  toolchain?: Toolchain;
  install?: Guess;
  build?: Guess;
  /** What is run is not in the repository until it is built. */
  needsBuild?: boolean;
  migrate?: Guess;
  /** Ways to start the server, the likeliest first. */
  starts: Start[];
  /** The server is one use of a command-line program, which is worth trying without it. */
  serverIsOptional?: boolean;
  test?: Guess;
  lint?: Guess;
  programs: Record<string, Guess>;
  env: Record<string, Guess>;
  /** What was seen and not used, each with the reason. */
  leftOut: string[];
}

export type Detector = (folder: Folder) => Detection | undefined;

export const blank = (stack: string): Detection => ({ stack, starts: [], programs: {}, env: {}, leftOut: [] });

export const guess = (value: string | false | undefined, from: string): Guess | undefined =>
  value ? { value, from } : undefined;

export const present = <T>(items: (T | false | "" | undefined)[]): T[] => items.filter((item): item is T => !!item);

/** One command that runs these in turn, up to the first that fails. */
export function inTurn(...parts: (Guess | false | undefined)[]): Guess | undefined {
  const steps = present(parts);
  const grouped = steps.map(({ value }) => (steps.length > 1 && value.includes(" || ") ? `(${value})` : value));
  return guess(grouped.join(" && "), [...new Set(steps.map(({ from }) => from))].join(", "));
}

/** For a step that the app can do without. */
export const optional = (step: Guess | undefined) => step && { ...step, value: `${step.value} || true` };

export const leftOutApp = (dir: string) => `The app in ${dir}: add a service for it.`;
