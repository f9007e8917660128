import type { ServiceConfig } from "../../../crds/config.ts";
import { shellWord } from "../../../lib/shell.ts";
import { shorten } from "../../../lib/text.ts";
import { errorLine } from "../../checks/normalise.ts";
import type { ServiceSpec, Stage } from "../services.ts";
import type { Project } from "./detect.ts";
import { present, type Start, type Toolchain } from "./detection.ts";
import { missingVariableIn } from "./variables/missing.ts";
import { kindOfVariable, valueFor } from "./variables/values.ts";

const maxAdded = 8;
const lacksAFolder = /unable to open database file|SQLITE_CANTOPEN|directory does not exist|no such file or directory/i;

/** What of a service is only a guess, and what else could be tried. */
export interface Guessed {
  stack: string;
  toolchain?: Toolchain;
  /** Detected stages that the app might start without. */
  dispensable: Stage[];
  /** The way to start that is in use, and then those that are left to try. */
  starts: Start[];
  serverIsOptional: boolean;
  /** Folders for data that git ignores, and that have not been made. */
  dataFolders: string[];
  /** Variables whose values are from an example file, or made up for the source. */
  variables: string[];
  /** On head, the variables that the change adds to the project's docs. */
  newVariables: string[];
  /** Variables that got a value because the app would not start without. */
  added: string[];
  leftOut: string[];
}

/** `isExtra` is for a detected second service, whose failure must not keep the first from being tried. */
export function guessesOf(service: ServiceConfig, project: Project, isExtra: boolean): Guessed {
  const { stack, toolchain, starts, dataFolders, leftOut } = project;
  const stages = present<Stage>([isExtra && "install", !project.needsBuild && "build", "migrate"]);
  return {
    stack,
    toolchain,
    dispensable: stages.filter((stage) => service[stage] === undefined),
    starts,
    serverIsOptional: isExtra || project.serverIsOptional === true,
    dataFolders,
    variables: project.variables.filter((name) => service.env?.[name] === undefined),
    newVariables: [],
    added: [],
    leftOut,
  };
}

export type Revision = Pick<ServiceSpec, "commands" | "listens" | "env" | "guessed">;
type Guessing = Required<Revision>;
type Failure = { stage: Stage; what: string; log: string };

export const isGuessed = <T extends Revision>(spec: T | undefined): spec is T & Guessing => spec?.guessed !== undefined;

/** What to try after a stage has failed on both sides. Nothing when the guesses are used up. */
export function nextGuess(spec: Revision, failure: Failure): Revision | undefined {
  if (!isGuessed(spec)) return undefined;
  const supplied = withVariable(spec, missingVariableIn(failure.log)) ?? withDataFolders(spec, failure);
  if (supplied) return supplied;
  const { dispensable, starts, serverIsOptional } = spec.guessed;
  if (failure.stage !== "start") return dispensable.includes(failure.stage) ? replacing(spec, failure) : undefined;
  const isCommand = failure.what.startsWith("exited with code 0") || /^ {0,8}usage:/im.test(failure.log);
  return starts.length > 1 || serverIsOptional || isCommand ? withNextStart(spec, failure) : undefined;
}

/** What to try after a stage has failed on head alone. Only a guess that base did not need is ever given up. */
export function nextGuessForHead(head: Revision, base: Revision | undefined, failure: Failure): Revision | undefined {
  if (!base || (failure.stage === "start" && !base.commands.start)) return nextGuess(head, failure);
  if (!isGuessed(head) || !isGuessed(base)) return undefined;
  const variable = missingVariableIn(failure.log) ?? "";
  if ([...head.guessed.newVariables, ...base.guessed.added].includes(variable)) return withVariable(head, variable);

  const { stage } = failure;
  if (stage !== "start") {
    const isOurs = head.guessed.dispensable.includes(stage) && head.commands[stage] !== base.commands[stage];
    return isOurs ? replacing(head, failure, base.commands[stage]) : undefined;
  }
  const [own, next] = head.guessed.starts;
  const [usual] = base.guessed.starts;
  if (!own || !next || !usual) return undefined;
  const isOurs = own.isBorrowed || (own.value !== usual.value && !isEditOf(own, usual));
  return isOurs ? withNextStart(head, failure) : undefined;
}

/** Both come from the same script, so a difference between them is the author's edit and not our guess. */
export const isEditOf = (own: Start, usual: Start): boolean => own.script !== undefined && own.script === usual.script;

/** The first of `starts` is used. With none, there is no server. */
export function startedWith<T extends Guessing>(spec: T, starts: Start[]): T {
  const { start: _start, ...others } = spec.commands;
  const commands = starts[0] ? { ...others, start: starts[0].value } : others;
  const isWorker = spec.commands.start !== undefined && !spec.listens;
  return { ...spec, commands, listens: starts.length > 0 && !isWorker, guessed: { ...spec.guessed, starts } };
}

const withNextStart = (spec: Guessing, failure: Failure) =>
  startedWith(replacing(spec, failure), spec.guessed.starts.slice(1));

function replacing(spec: Guessing, { stage, what, log }: Failure, command?: string): Guessing {
  const { [stage]: failed = "", ...others } = spec.commands;
  const reason = `"${shorten(failed, 200)}", which was detected and ${what}. ${errorLine(log) ?? ""}`.trim();
  return {
    ...spec,
    commands: command ? { ...others, [stage]: command } : others,
    guessed: { ...spec.guessed, leftOut: [...spec.guessed.leftOut, reason] },
  };
}

function withVariable(spec: Guessing, name: string | undefined): Guessing | undefined {
  const { env, guessed } = spec;
  if (!name || name in env || kindOfVariable(name) === "machine" || guessed.added.length >= maxAdded) return undefined;
  return {
    ...spec,
    env: { ...env, [name]: valueFor(name) },
    guessed: { ...guessed, added: [...guessed.added, name] },
  };
}

function withDataFolders(spec: Guessing, { stage, log }: Failure): Guessing | undefined {
  const { commands, guessed } = spec;
  if (guessed.dataFolders.length === 0 || !["migrate", "start"].includes(stage) || !lacksAFolder.test(log))
    return undefined;
  const command = `mkdir -p ${guessed.dataFolders.map(shellWord).join(" ")} && ${commands[stage]}`;
  return { ...spec, commands: { ...commands, [stage]: command }, guessed: { ...guessed, dataFolders: [] } };
}
