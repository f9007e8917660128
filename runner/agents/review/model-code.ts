import type { Step } from "../../../crds/step.ts";
import type { ServiceSpec } from "../../project/services.ts";
import type { Take } from "./take.ts";

// A script or a variable can do whatever a side can, also past a reset. Such code never runs on head or base.

const plainArguments = /^( +([\p{L}\w@%+=:,./-]|\$\{\w+\}|'[^']*'|"([^"$`\\]|\$\{\w+\})*")+)* *$/u;
const steersTheRuntime = /proxy|^(NODE_|PYTHON|LD_|JAVA|SSL|TRIALRUN|BASH)|PATH$|^(HOME|PORT|ENV|IFS)$/i;

/** Anything but a call of one of the project's own programs, with plain words. */
export function isScript(step: Step, specs: ServiceSpec[]): boolean {
  if (!("run" in step)) return false;
  const service = specs.find(({ name, isMain }) => (step.service ? name === step.service : isMain));
  const calls = (program: string) =>
    step.run.startsWith(program) && plainArguments.test(step.run.slice(program.length));
  return !Object.values(service?.programs ?? {}).some(calls);
}

/** A switch, or a word for a variable that is named like a feature flag. */
export function isFlag([name, value]: [string, string]): boolean {
  if (steersTheRuntime.test(name)) return false;
  if (/^(true|false|on|off|yes|no|enabled|disabled|0|1)$/i.test(value)) return true;
  return /FEATURE|FLAG|TOGGLE|EXPERIMENT|VARIANT/i.test(name) && /^(\w[\w,:-]{0,99})?$/.test(value);
}

export const hasModelCode = ({ steps, loginLength, env }: Take, specs: ServiceSpec[]): boolean =>
  steps.slice(loginLength).some((step) => isScript(step, specs)) || !Object.entries(env).every(isFlag);
