import { isDeepStrictEqual } from "node:util";
import type { Config } from "../../../crds/config.ts";
import type { Workflow } from "../../../crds/step.ts";
import { stepWords } from "../../../report/words.ts";
import { quote } from "./edit.ts";

export interface ConfigChange {
  before: Config;
  after: Config;
  /** Any edit of a workflow that base has would waive its expectations. */
  base?: Config;
  /** The app could not be tried as it is set up, so mending the set-up is the task. */
  needsSetUp: boolean;
}

/** Keys of a service that choose what is tried, where the others say how it is started. */
const judging = ["test", "lint", "paths", "programs", "main", "ready"];
const setUp = ["downloads", "compose"];

/** The config is what a change is judged by. It may gain workflows, users and decoys, and lose nothing. */
export function weakenedConfig(change: ConfigChange): string[] {
  const { before, after, needsSetUp } = change;
  const free = ["version", "workflows", "users", "decoys", "mocks", "services", ...(needsSetUp ? setUp : [])];
  const [users, hosts] = [differing(before.users, after.users), differing(before.mocks, after.mocks)];
  return [
    ...(before.workflows ?? []).flatMap((workflow) => ofWorkflow(workflow, change) ?? []),
    ...users.filter((name) => before.users?.[name]).map((name) => `It changes or removes the user ${quote(name)}.`),
    ...(before.decoys ?? [])
      .filter((name) => !after.decoys?.includes(name))
      .map((name) => `It removes the decoy ${name}.`),
    ...hosts.filter((host) => before.mocks?.[host] || !needsSetUp).map((host) => `It changes the mocks of ${host}.`),
    ...differing(before.services, after.services).flatMap((name) => ofService(name, change)),
    ...differing(before, after)
      .filter((key) => !free.includes(key))
      .map((key) => `It changes ${key}: in the config.`),
  ];
}

function ofWorkflow(workflow: Workflow, { after, base }: ConfigChange): string | undefined {
  const essence = ({ as, env, steps }: Workflow, length?: number) => [as, env, steps.slice(0, length)];
  const isOnBase = base?.workflows?.some((other) => isDeepStrictEqual(essence(other), essence(workflow)));
  const length = isOnBase ? undefined : workflow.steps.length;
  if (after.workflows?.some((other) => isDeepStrictEqual(essence(other, length), essence(workflow)))) return undefined;

  const name = `the workflow ${quote(workflow.name)}`;
  const now = after.workflows?.find((other) => other.name === workflow.name);
  if (!now) return `It removes ${name}.`;
  const index = workflow.steps.findIndex((step, at) => !isDeepStrictEqual(step, now.steps[at]));
  const step = workflow.steps[index];
  if (step) {
    const verb = now.steps.length < workflow.steps.length ? "drops" : "changes";
    return `It ${verb} step ${index + 1} of ${name}: ${quote(stepWords(step))}.`;
  }
  if (now.steps.length === workflow.steps.length) return `It changes the user or the variables of ${name}.`;
  return `It adds steps to ${name}, which would waive its expectations. Put them in a new workflow.`;
}

function ofService(name: string, { before, after, base, needsSetUp }: ConfigChange): string[] {
  const [old = {}, now] = [before.services?.[name], after.services?.[name]];
  if (!now) return [`It removes the service ${name}.`];
  const narrows = (key: string) =>
    judging.includes(key) && (key in old ? key !== "ready" : key === "paths" || Reflect.get(now, key) === false);
  // How a service is started is part of the change, so putting that back can be the fix.
  const unlikeBase = differing(base?.services?.[name], now);
  return differing(old, now)
    .filter((key) => narrows(key) || (!needsSetUp && (!base || unlikeBase.includes(key))))
    .map((key) => `It changes services.${name}.${key} in the config.`);
}

function differing(before: object = {}, after: object = {}): string[] {
  const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...keys].filter((key) => !isDeepStrictEqual(Reflect.get(before, key), Reflect.get(after, key)));
}
