import type { ExplorerName } from "../../crds/config.ts";
import { isBrowserStep, parseRequestLine, type Step } from "../../crds/step.ts";
import type { Observation } from "../session/observation.ts";
import { savedValue } from "../session/variables.ts";

/** A few steps that make sense together. */
export interface Episode {
  name: string;
  explorer: ExplorerName;
  /** How many restarts came before it. Episodes of one era share their data. */
  era: number;
  steps: Step[];
  /** Head could not do these, so no replay has them. */
  blocked: Set<Step>;
  isLogin: boolean;
  /** Base could not follow, since it lacks a control or a value. */
  isHeadOnly: boolean;
  writes: boolean;
  hasFailure: boolean;
  durationMs: number;
  /** How unlike the sides were: 0 for not at all, and more the less it looks like noise. */
  contrast: number;
  /** The outside hosts that both sides' servers called. */
  hosts: Set<string>;
  /** Each route that head answered, with the status. */
  outcomes: Set<string>;
}

export function newEpisode(name: string, explorer: ExplorerName, era: number): Episode {
  const flags = { isLogin: false, isHeadOnly: false, writes: false, hasFailure: false };
  const sets = { blocked: new Set<Step>(), hosts: new Set<string>(), outcomes: new Set<string>() };
  return { name, explorer, era, steps: [], ...sets, ...flags, durationMs: 0, contrast: 0 };
}

export const doneSteps = ({ steps, blocked }: Episode): Step[] => steps.filter((step) => !blocked.has(step));

/** Judged by what was asked. A page that keeps its data in the browser asks nothing, so any action there may write. */
export function mayWrite({ step, exchanges = [] }: Observation): boolean {
  const isRead = (method: string) => ["GET", "HEAD", "OPTIONS"].includes(method);
  if (!("request" in step)) return !isBrowserStep(step) || !("visit" in step || "expect" in step);
  const status = exchanges[0]?.result;
  return !isRead(parseRequestLine(step.request).method) && !(typeof status === "number" && isRefusal(status));
}

const isRefusal = (status: number) => status >= 400 && status < 500;

export function savedAll({ step, replies, command }: Observation): boolean {
  return ("parallel" in step ? step.parallel : [step]).every((part, index) =>
    Object.values(("save" in part && part.save) || {}).every(
      (source) => savedValue(source, { reply: replies?.[index], command }) !== undefined,
    ),
  );
}

/** The step without the expectation that it failed, which would end a replay early. */
export function loosened(observation: Observation): Step {
  const { step } = observation;
  const keepsSave = savedAll(observation);
  const bare = <T extends { expect?: unknown; save?: unknown }>({ expect: _expect, save, ...rest }: T) => ({
    ...rest,
    ...(keepsSave && save !== undefined && { save: save as Record<string, string> }),
  });
  if ("run" in step) return { ...bare(step), expect: { exitCode: "any" } };
  if ("request" in step) return bare(step);
  if ("parallel" in step) return { parallel: step.parallel.map(bare) };
  return "expect" in step ? { wait: "0" } : step;
}
