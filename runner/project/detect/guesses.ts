import type { ServiceConfig } from "../../../crds/config.ts";
import { shorten } from "../../../lib/text.ts";
import { errorLine } from "../../checks/normalise.ts";
import type { ServiceSpec, Stage } from "../services.ts";
import type { Project } from "./detect.ts";
import { present, type Toolchain } from "./detection.ts";
import { missingVariableIn } from "./variables/missing.ts";
import { kindOf, valueFor } from "./variables/values.ts";

const maxAdded = 8;

/** What of a service is only a guess, and what else could be tried. */
export interface Guessed {
  stack: string;
  toolchain?: Toolchain;
  /** Detected stages that the app might start without. */
  dispensable: Stage[];
  otherStarts: string[];
  serverIsOptional: boolean;
  /** Variables that got a value because the app would not start without. */
  added: string[];
  leftOut: string[];
}

/** `isExtra` is for a detected second service, whose failure must not keep the first from being tried. */
export function guessesOf(service: ServiceConfig, project: Project, isExtra: boolean): Guessed {
  const { stack, toolchain, starts, leftOut } = project;
  // Nothing of a Go project runs without its build.
  const stages = present<Stage>([isExtra && "install", toolchain?.runtime !== "go" && "build", "migrate"]);
  const dispensable = stages.filter((stage) => service[stage] === undefined && starts.length > 0);
  return {
    stack,
    toolchain,
    dispensable,
    otherStarts: starts.slice(1).map(({ value }) => value),
    serverIsOptional: isExtra || project.serverIsOptional === true,
    added: [],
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

export type Revision = Pick<ServiceSpec, "commands" | "listens" | "env" | "guessed">;
type Failure = { stage: Stage; what: string; log: string };

/** What to try after a stage has failed on both sides. Nothing when the guesses are used up. */
export function nextGuess(spec: Revision, failure: Failure): Revision | undefined {
  const { guessed } = spec;
  if (!guessed) return undefined;
  const variable = missingVariableIn(failure.log);
  if (variable && !(variable in spec.env) && kindOf(variable) !== "machine" && guessed.added.length < maxAdded) {
    const env = { ...spec.env, [variable]: valueFor(variable) };
    return { ...spec, env, guessed: { ...guessed, added: [...guessed.added, variable] } };
  }

  const { [failure.stage]: failed = "", ...commands } = spec.commands;
  const reason = `"${shorten(failed, 200)}", which ${failure.what} on both sides. ${errorLine(failure.log) ?? ""}`;
  const leftOut = [...guessed.leftOut, reason.trim()];
  const without = { ...spec, commands, guessed: { ...guessed, leftOut } };
  if (failure.stage !== "start") return guessed.dispensable.includes(failure.stage) ? without : undefined;
  const [start, ...otherStarts] = guessed.otherStarts;
  if (start) return { ...spec, commands: { ...commands, start }, guessed: { ...guessed, leftOut, otherStarts } };
  const isCommand = failure.what.startsWith("exited with code 0") || /^ {0,8}usage:/im.test(failure.log);
  return guessed.serverIsOptional || isCommand ? { ...without, listens: false } : undefined;
}
