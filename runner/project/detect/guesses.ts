import type { ServiceConfig } from "../../../crds/config.ts";
import type { ServiceSpec, Stage } from "../services.ts";
import type { Project } from "./detect.ts";
import type { Toolchain } from "./detection.ts";

/** What of a service is only a guess, and what else could be tried. */
export interface Guessed {
  stack: string;
  toolchain?: Toolchain;
  /** Detected stages that the app might start without. */
  dispensable: Stage[];
  otherStarts: string[];
  serverIsOptional: boolean;
  leftOut: string[];
}

export function guessesOf(service: ServiceConfig, project: Project): Guessed {
  const { stack, toolchain, starts, serverIsOptional = false, leftOut } = project;
  // Nothing of a Go project runs without its build.
  const stages = toolchain?.runtime === "go" ? (["migrate"] as const) : (["build", "migrate"] as const);
  const dispensable = stages.filter((stage) => service[stage] === undefined && starts.length > 0);
  return {
    stack,
    toolchain,
    dispensable,
    otherStarts: starts.slice(1).map(({ value }) => value),
    serverIsOptional,
    leftOut,
  };
}

/** Where the sides have the same ways to start and only rank them otherwise, head keeps to base's. */
export function startedAlike(head: ServiceSpec, base: ServiceSpec | undefined): ServiceSpec {
  const start = base?.commands.start;
  const own = head.commands.start;
  if (!start || !own || !base.guessed?.otherStarts.includes(own) || !head.guessed?.otherStarts.includes(start))
    return head;
  const otherStarts = [own, ...head.guessed.otherStarts.filter((other) => other !== start)];
  return { ...head, commands: { ...head.commands, start }, guessed: { ...head.guessed, otherStarts } };
}

export type Revision = Pick<ServiceSpec, "commands" | "listens" | "guessed">;

/** What to try after a stage has failed on both sides. Nothing when the guesses are used up. */
export function nextGuess(spec: Revision, failure: { stage: Stage; what: string; log: string }): Revision | undefined {
  const { guessed, listens } = spec;
  if (!guessed) return undefined;
  const { [failure.stage]: _failed, ...commands } = spec.commands;
  if (guessed.dispensable.includes(failure.stage)) return { commands, listens, guessed };
  if (failure.stage !== "start") return undefined;
  const [start, ...otherStarts] = guessed.otherStarts;
  if (start) return { commands: { ...commands, start }, listens, guessed: { ...guessed, otherStarts } };
  const isCommand = failure.what.startsWith("exited with code 0") || /^ {0,8}usage:/im.test(failure.log);
  return guessed.serverIsOptional || isCommand ? { commands, listens: false, guessed } : undefined;
}
